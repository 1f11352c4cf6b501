#include "base/output_file.hpp"
#include "host/analyses/run.hpp"
#include "host/results/json.hpp"
#include "host/storage/result_file.hpp"
#include "host/views/text/run_screen.hpp"
#include "include/giveortake/giveortake.hpp"

namespace giveortake {
namespace {

template <class Action>
auto with_plain_errors(Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw std::invalid_argument(error.in_full());
  }
}

}  // namespace

struct Analysis::State {
  Result result;
  std::vector<std::string> files_read;
};

Analysis::Analysis(const std::string& scenario, const AnalysisOptions& options)
    : state_(with_plain_errors([&] {
        Request request{.scenario = Resolver().scenario(scenario), .changes = {options.with}, .keep_samples = true};
        for (const auto& [name, value] : options.set) request.changes.set.emplace_back(name, value, "set " + name);
        for (const auto& [key, value] : options.settings) request.settings[key] = {value, {key}};
        const Prepared prepared = prepare(request);
        Engine engine;
        return std::make_shared<State>(State{run(prepared, engine), prepared.model.scenario.files_read});
      })) {}

Figures Analysis::output(const std::string& name) const {
  const OutputResult* output = state_->result.outputs.find(name);
  if (output == nullptr) throw std::invalid_argument("there is no output '" + name + "'; json() has them all");
  Figures figures{output->unit, output->mean, output->mean_error, output->sd};
  for (std::size_t i = 0; i < kQuantileLevels.size(); ++i)
    figures.quantiles[kQuantileLevels[i]] = output->quantiles.at(i).second;
  if (!output->sensitivity) return figures;
  for (const auto& [input, index] : output->sensitivity->first) figures.first_order[input] = index.value;
  for (const auto& [input, index] : output->sensitivity->total) figures.total_order[input] = index.value;
  return figures;
}

std::string Analysis::json() const { return to_json(state_->result); }

std::string Analysis::text() const { return render_result(state_->result); }

void Analysis::save(const std::string& path) const {
  with_plain_errors([&] { OutputFile(path, state_->files_read).write(to_hdf5(state_->result)); });
}

}  // namespace giveortake

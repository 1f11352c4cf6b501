#include "host/batch/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/results/result_file.hpp"
#include "host/results/variables.hpp"

namespace giveortake {
namespace {

constexpr std::size_t kMostListed = 10;

class Comparer {
 public:
  explicit Comparer(Verification& found) : found_(found) {}

  void compare(const Result& stored, const Result& again, const std::string& prefix) {
    prefix_ = prefix;
    const std::vector<Variable> theirs = variables_of(stored);
    const std::vector<Variable> ours = variables_of(again);
    for (const Variable& variable : theirs) {
      const auto twin = std::ranges::find(ours, variable.name, &Variable::name);
      const auto size = [](const Variable& of) {
        return std::visit([](const auto& list) { return list.size(); }, of.values);
      };
      if (twin == ours.end() || size(*twin) != size(variable))
        return disagree("its outputs or inputs are not those of its scenario");
      std::visit(
          [&]<class Value>(const std::vector<Value>& values) {
            compare_array(stored, variable.name, values, std::get<std::vector<Value>>(twin->values));
          },
          variable.values);
    }
    for (const auto& [name, values] : stored.kept) {
      const std::vector<double>* twin = again.kept.find(name);
      if (twin == nullptr || twin->size() != values.size())
        return disagree("its kept samples are not those of its scenario");
      const OutputResult* output = stored.outputs.find(name);
      const double scale = output != nullptr
                               ? scale_of(*output)
                               : std::abs(stored.inputs[name].interval.high - stored.inputs[name].interval.low);
      for (std::size_t i = 0; i < values.size(); ++i)
        compare_figure("a kept sample of ", name, values[i], (*twin)[i], scale);
    }
  }

 private:
  static double scale_of(const OutputResult& output) { return std::fmax(std::abs(output.mean), output.sd); }

  void disagree(const std::string& how) {
    found_.agrees = false;
    if (found_.differences.size() < kMostListed) found_.differences.push_back(prefix_ + how);
  }

  void compare_figure(const std::string& what, const std::string& name, double stored, double again, double scale) {
    ++found_.figures;
    if (stored == again || (!std::isfinite(stored) && !std::isfinite(again))) return;
    const double difference = std::abs(stored - again) / std::fmax(scale, std::abs(stored));
    found_.largest_difference = std::fmax(found_.largest_difference, difference);
    if (!(difference <= found_.tolerance))
      disagree(fmt::format("{}'{}' is {} in the file, but {} now", what, name, stored, again));
  }

  template <class Value>
  void compare_array(const Result& stored, const std::string& name, const std::vector<Value>& values,
                     const std::vector<Value>& twins) {
    if constexpr (std::is_same_v<Value, std::string>) {
      if (values != twins) disagree("its '" + name + "' is not that of its scenario");
    } else if (name != "level") {
      const bool is_share =
          name.find("_order") != std::string::npos || name.starts_with("shapley") || name == "headline_share_below";
      const std::string what = name + " of ";
      for (std::size_t i = 0; i < values.size(); ++i) {
        const auto& [output_name, output] = stored.outputs.at(i * stored.outputs.size() / values.size());
        // A count that was interpolated may round the other way.
        const double scale = name == "histogram_counts" ? 2 / found_.tolerance
                                                        : (is_share || name == "invalid" ? 1 : scale_of(output));
        compare_figure(what, output_name, static_cast<double>(values[i]), static_cast<double>(twins[i]), scale);
      }
    }
  }

  Verification& found_;
  std::string prefix_;
};

}  // namespace

Verification verify(const std::string& path, const Settings& processor, Engine& engine, const Observer& observer) {
  Verification found;
  Stored stored;
  try {
    stored = read_stored(path);
  } catch (const Altered& error) {
    return {.agrees = false, .differences = {error.what()}};
  }
  const auto run_again = [&](const Result& result, const std::string& prefix) {
    Settings settings = processor;
    settings["keep"] = {std::to_string(result.kept.empty() ? 0 : result.kept.front().second.size())};
    const Result again =
        run(blaming({path}, "", [&] { return prepare_again(result, settings); }), engine, observer);
    found.stored_on = result.processor + ", version " + result.version;
    found.run_on = again.processor + ", version " + again.version;
    Comparer(found).compare(result, again, prefix);
  };
  if (const Shard* shard = std::get_if<Shard>(&stored)) throw only_a_shard(path, shard->share);
  if (const Result* result = std::get_if<Result>(&stored)) run_again(*result, "");
  if (const Batch* batch = std::get_if<Batch>(&stored)) {
    for (const BatchRow& row : batch->rows) {
      if (row.result) run_again(*row.result, row.name + ": ");
    }
    if (found.figures == 0)
      throw InputError("no row of this batch ran, so there is nothing to verify",
                       "'giveortake show' gives the reasons", {path});
  }
  return found;
}

}  // namespace giveortake

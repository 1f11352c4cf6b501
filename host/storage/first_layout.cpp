#include <fmt/ranges.h>

#include "base/records/json.hpp"
#include "host/results/batch.hpp"
#include "host/results/tabulation.hpp"
#include "host/storage/format.hpp"

namespace giveortake {
namespace {

template <class Values>
Values read(hid_t file, const std::string& name) {
  Array values = Values{};
  hdf5::read(hdf5::open_dataset(file, name), values);
  return std::get<Values>(std::move(values));
}

Named<std::string> settings_of(const Result& result) {
  Named<std::string> settings{
      {{"samples", std::to_string(result.samples)},
       {"seed", std::to_string(result.seed)},
       {"sampler", result.sampler},
       {"precision", result.precision},
       {"sensitivity", result.analyses.empty() ? "none" : fmt::format("{}", fmt::join(result.analyses, ","))},
       {"scale", result.scale},
       {"interval", key_text(result.interval)}}};
  if (!result.analyses.empty())
    settings.emplace_back("sensitivity_samples", std::to_string(result.sensitivity_samples));
  return settings;
}

/// Recovers the fields that the summary holds only inside its texts.
void complete(Result& result, const std::string& scenario) {
  constexpr std::string_view kDrawnFrom = "draws from ";
  result.scenario = scenario;
  result.settings = settings_of(result);
  for (auto& [name, input] : result.inputs) {
    if (std::ranges::count(result.drawn, name) > 0) {
      result.draws_origin = input.value.value_or("").substr(kDrawnFrom.size());
    } else if (input.value && !input.unit.empty()) {
      input.value_needs_unit = Value(*input.value).leans_on(Unit::parse(input.unit));
    }
  }
  for (const auto& [name, kind] : result.factors()) {
    if (kind != "input" && name.find('+') == std::string::npos) result.groups.push_back(name);
  }
}

/// JSON has no infinity, so whatever is not finite counts as equal.
bool same(const Array& a, const Array& b) {
  const auto* reals = std::get_if<Reals>(&a);
  if (reals == nullptr) return a == b;
  return std::ranges::equal(*reals, std::get<Reals>(b),
                            [](double x, double y) { return x == y || (!std::isfinite(x) && !std::isfinite(y)); });
}

}  // namespace

void read_first_layout(hid_t file, const std::string& summary, const Stored& stored) {
  const Answer& answer = *stored.answer;
  read_json(summary, answer.record());
  const auto scenarios = read<Texts>(file, "scenario");
  if (auto* batch = answer.as<Batch>()) {
    std::size_t position = 0;
    for (BatchRow row : std::exchange(batch->rows, {})) {
      if (row.result) complete(*row.result, scenarios.at(position));
      batch->rows.push_back(row);
      ++position;
    }
  } else if (Result* result = sampled_run_of(answer)) {
    complete(*result, scenarios.at(0));
  } else {
    throw hdf5::Failure();  // no other kind was ever written so
  }
  if (auto* shard = answer.as<Shard>()) shard->tallies = read<Integers>(file, "tallies");

  for (const Variable& variable : Tabulation(answer.record()).whole().variables) {
    if (!stored.arrays.contains(variable.name)) continue;
    Array found = variable.values;
    hdf5::read(hdf5::open_dataset(file, variable.name), found);
    if (!same(found, variable.values)) throw Altered::in("its '" + variable.name + "' disagrees with its summary");
  }
}

}  // namespace giveortake

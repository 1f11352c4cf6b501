#include "host/analyses/run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "host/engine/point_values.hpp"
#include "host/storage/draws_file.hpp"
#include "host/views/wording/sentence.hpp"

namespace giveortake {
namespace {

void require_room_to_keep(const Model& model, std::uint64_t samples) {
  constexpr double kCopies = 3;  // the samples, and the HDF5 file in memory as it grows
  std::size_t columns = model.outputs.size();
  for (const Source& source : model.sources) columns += source.inputs.size();
  const double needed = kCopies * static_cast<double>(samples) * static_cast<double>(columns * sizeof(double));
  const double memory = usable_memory();
  if (needed <= memory) return;
  throw InputError(
      fmt::format("keeping {} samples of {} quantities needs {:.3g} GB of memory, and {:.3g} GB can be used",
                  samples, columns, needed / 1e9, memory / 1e9),
      "keep fewer; the statistics use every sample whether or not it is kept", {"--keep"});
}

}  // namespace

const char* version() { return GIVEORTAKE_VERSION; }

double usable_memory() {
  return 0.8 * static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

Prepared prepare(const Request& request, const Resolver& resolver) {
  return prepare(resolve(request.scenario, request.changes, resolver), request);
}

Prepared prepare(Scenario scenario, const Request& request) {
  Options options;
  apply_settings(scenario.run, options);
  apply_settings(request.settings, options);
  if (!request.keep_samples) options.keep = 0;

  std::shared_ptr<const Draws> draws;
  if (request.draws_in_memory)
    draws = std::make_shared<Draws>(match_draws(*request.draws_in_memory, scenario, scenario.warnings));
  if (!request.draws.empty()) {
    draws = std::make_shared<Draws>(read_draws(request.draws, scenario, scenario.warnings));
    scenario.files_read.push_back(request.draws);
  }
  if (draws) {
    if (!request.settings.contains("samples"))
      options.samples = std::min<std::uint64_t>(options.samples.value_or(UINT64_MAX), draws->rows());
    if (options.samples > draws->rows()) {
      throw InputError(
          fmt::format("{} samples were asked for, but the draws have {} rows", *options.samples, draws->rows()),
          "leave --samples out to use every row once", {"--samples"});
    }
  }
  Prepared prepared{check_scenario(std::move(scenario), draws), options};
  const auto is_used_column = [](const Input& input) { return input.column && input.used; };
  if (draws && std::ranges::none_of(prepared.model.inputs, is_used_column)) {
    throw InputError("its columns affect no output", "supply inputs that the outputs use", {draws->origin});
  }
  require_room_to_keep(
      prepared.model,
      std::min(options.keep, options.samples.value_or(options.tolerance ? UINT64_MAX : Options::kDefaultSamples)));
  return prepared;
}

Settings settings_of(const Result& result) {
  Settings settings{
      {"samples", {std::to_string(result.samples)}},
      {"seed", {std::to_string(result.seed)}},
      {"sampler", {result.sampler}},
      {"precision", {result.precision}},
      {"interval", {fmt::format("{}", result.interval)}},
      {"scale", {result.scale}},
      {"sensitivity", {result.analyses.empty() ? "none" : fmt::format("{}", fmt::join(result.analyses, ","))}}};
  if (!result.analyses.empty()) settings["sensitivity_samples"] = {std::to_string(result.sensitivity_samples)};
  return settings;
}

Prepared prepare_again(const Result& result, const Settings& settings) {
  Request request{{"the stored scenario", result.scenario}, {}, settings, {}, settings.contains("keep")};
  request.settings.merge(settings_of(result));
  if (!result.drawn.empty()) {
    const std::string origin = result.inputs[result.drawn[0]].value.value_or("");
    Draws draws{origin.substr(std::min(origin.size(), kDrawnFrom.size()))};
    for (const std::string& name : result.drawn) draws.columns.push_back({name, result.draws[name]});
    request.draws_in_memory = std::make_shared<Draws>(std::move(draws));
  }
  Scenario scenario = resolve(request.scenario, {}, Resolver(Resolver::Reach::kNothing));
  scenario.run.clear();  // the result says what was really used, a tolerance's final count included
  Prepared prepared = prepare(std::move(scenario), request);
  prepared.model.scenario.changed = result.changed;
  prepared.model.warnings = result.warnings;
  return prepared;
}

Result run(const Prepared& prepared, Engine& engine, const Observer& observer) {
  const Model& model = prepared.model;
  Result start = describe_model(model, prepared.options.interval);
  start.version = version();
  Result result = sample_model(model, prepared.options, std::move(start), engine, observer);
  if (model.draws) {
    for (const Draws::Column& column : model.draws->columns) result.draws.emplace_back(column.input, column.values);
  }
  result.sentence = sentence_for(result);
  return result;
}

Result propagate(Prepared prepared, Engine& engine, const Observer& observer) {
  prepared.options.sensitivity = IndexKinds{};
  prepared.options.keep = 0;
  return run(prepared, engine, observer);
}

}  // namespace giveortake

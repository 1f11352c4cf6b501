#pragma once

#include "host/engine/runner.hpp"
#include "scenarios/layers/layers.hpp"

/// The library's front door: prepare() a request, then run() it.
namespace giveortake {

const char* version();

struct Request {
  Document scenario;
  Changes changes;
  Settings settings;  // over those of the scenario's [run] table
  std::string draws;  // a path, or empty
  bool keep_samples = false;
  std::shared_ptr<const Draws> draws_in_memory;
};

/// A request that has passed every check that needs no sampling.
struct Prepared {
  Model model;
  Options options;
};

/// Throws InputError.
Prepared prepare(const Request& request, const Resolver& resolver = Resolver());
/// For a scenario that is resolved already, in place of the request's.
Prepared prepare(Scenario scenario, const Request& request);

/// The settings that, with its scenario, give a result again.
Settings settings_of(const Result& result);
/// From the result alone, reading no file, with `settings` over its own.
Prepared prepare_again(const Result& result, const Settings& settings = {});

/// In bytes.
double usable_memory();

Result run(const Prepared& prepared, Engine& engine, const Observer& observer = {});
/// Distributions alone: no indices, and no samples kept.
Result propagate(Prepared prepared, Engine& engine, const Observer& observer = {});

}  // namespace giveortake

// The steps that every analysis is made of: prepare() a request, then run() it.
#pragma once

#include "host/analyses/request.hpp"
#include "host/engine/runner.hpp"

namespace giveortake {

const char* version();

struct Prepared {
  Model model;
  Options options;
  Named<std::string> recorded;  // as in its request
};

// These throw InputError.

/// The defaults, under the scenario's [run] table, under the request's settings.
Options options_for(const Scenario& scenario, const Request& request);
Prepared prepare(const Request& request);
/// For a scenario that is resolved already, in place of the request's.
Prepared prepare(Scenario scenario, const Request& request);

/// From a stored answer alone, reading no file. `settings` may add those that it does not record.
Request request_again(const Provenance& provenance, const Settings& settings);
Prepared prepare_again(const Result& result, const Settings& settings = {});

Result run(const Prepared& prepared, Engine& engine, const Observer& observer = {});
/// Distributions alone: no indices, and no samples kept.
Result propagate(Prepared prepared, Engine& engine, const Observer& observer = {});

/// For an analysis of several runs: that of one of them, but with the options as they were asked for.
Provenance provenance_of(const Prepared& prepared, const Result& one);

}  // namespace giveortake

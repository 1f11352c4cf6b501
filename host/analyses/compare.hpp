#pragma once

#include "host/analyses/run.hpp"

namespace giveortake {

/// The scenarios as parts `a` and `b`, with the ratio of each output that they have in common.
struct PreparedComparison {
  Prepared prepared;  // with the sharing that was asked for
  Comparison comparison;
  Named<Scenario> readings;  // with none shared, all, and any other choice
};

/// The request's changes apply to both. Throws InputError.
PreparedComparison prepare_comparison(const Request& request);

Result compare(const PreparedComparison& prepared, Engine& engine, const Observer& observer = {});

}  // namespace giveortake

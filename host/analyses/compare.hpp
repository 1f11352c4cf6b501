#pragma once

#include "host/analyses/run.hpp"

namespace giveortake {

/// The scenarios as parts `a` and `b`, with the ratio of each output that they have in common.
struct PreparedComparison {
  Prepared prepared;  // with the sharing that was asked for
  Comparison comparison;
  Named<Scenario> readings;  // with none shared, all, and any other choice
};

/// `request` names A, and its changes apply to both. `shared` is "none", "all" or names with commas between.
/// Throws InputError.
PreparedComparison prepare_comparison(const Request& request, const Document& b, const std::string& shared,
                                      const Resolver& resolver = Resolver());

Result compare(const PreparedComparison& prepared, Engine& engine, const Observer& observer = {});

}  // namespace giveortake

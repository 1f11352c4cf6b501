#pragma once

#include "host/analyses/run.hpp"
#include "host/results/robustness.hpp"

namespace giveortake {

/// Runs the scenario with the same 90% ranges under other shapes, and with its inputs moving together, and asks
/// whether the verdict on the claim, or else on each headline, changes. Throws InputError.
Robustness robustness(const Prepared& prepared, const std::optional<std::string>& claim, Engine& engine,
                      const Observer& observer = {});

}  // namespace giveortake

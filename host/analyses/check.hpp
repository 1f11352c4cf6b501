#pragma once

#include "host/analyses/run.hpp"
#include "host/results/check.hpp"

namespace giveortake {

/// Judges a claim such as "cost=$5.6M" or, with none, the scenario's headlines. Throws InputError.
Check check(const Prepared& prepared, const std::optional<std::string>& claim, Engine& engine,
            const Observer& observer = {});

}  // namespace giveortake

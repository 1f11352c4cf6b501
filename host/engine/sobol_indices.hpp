#pragma once

#include <span>

#include "host/engine/pick_freeze.hpp"

namespace giveortake {

/// Fills in each target's first-order and total indices, for every source and group, and perhaps those of pairs.
void estimate_sobol_indices(const FittedModel& fitted, std::span<const Target> targets, const Sampling& sampling,
                            bool pairs, const Control& control, std::span<Sensitivity> results);

}  // namespace giveortake

#pragma once

#include "host/engine/executable.hpp"

namespace giveortake {

/// What a small run on the CPU, on streams of its own, says about how to tally one output.
struct OutputPlan {
  TallyPlan tally;
  Centring log_centring;  // for indices on the log scale
};

std::vector<OutputPlan> run_pilot(const FittedModel& fitted, const Control& control);

}  // namespace giveortake

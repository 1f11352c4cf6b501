#pragma once

#include "host/analysis/experiment.hpp"

namespace giveortake {

/// What a small run on the CPU, on streams of its own, says about how to tally one output.
struct OutputPlan {
  TallyPlan tally;
  Centring log_centring;  // for indices on the log scale
};

std::vector<OutputPlan> run_pilot(const Study& study, const Control& control);

}  // namespace giveortake

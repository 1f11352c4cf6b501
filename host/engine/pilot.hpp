#pragma once

#include "host/engine/executable.hpp"

namespace giveortake {

/// What a small run on the CPU, on streams of its own, says about how to tally one output.
struct OutputPlan {
  TallyPlan tally;
  Centring log_centring;  // for indices on the log scale
};

struct Pilot {
  std::vector<OutputPlan> plans;  // for each output, and then each informed input
  double share_kept = 1;          // by the evidence
};

/// `samples` is the most that the run will try.
Pilot run_pilot(const FittedModel& fitted, std::uint64_t samples, const Control& control);

}  // namespace giveortake

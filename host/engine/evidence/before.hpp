// What a run with evidence was given, and what it would have found without.
#pragma once

#include "host/engine/executable.hpp"
#include "host/results/result.hpp"

namespace giveortake {

/// What needs no sampling: the statements as they were read, and which inputs and outputs they bear on.
void describe_evidence(const Model& model, Result& result);

/// Gives each output of a finished run its prior, from a short run on the CPU.
void add_priors(const FittedModel& fitted, const Control& control, Result& result);

}  // namespace giveortake

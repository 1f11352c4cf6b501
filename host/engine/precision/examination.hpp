#pragma once

#include "host/engine/precision/drift.hpp"
#include "host/engine/precision/guard.hpp"
#include "host/engine/precision/objections.hpp"

namespace giveortake {

/// Probes a model before it runs in single precision. Throws InputError if the run would not be safe.
SingleGuard::BoundsByOutput examine(const FittedModel& fitted, std::span<const OutputPlan> plans,
                                    PlannedCounts counts, const Control& control);

}  // namespace giveortake

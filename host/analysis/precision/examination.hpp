#pragma once

#include "host/analysis/precision/drift.hpp"
#include "host/analysis/precision/guard.hpp"
#include "host/analysis/precision/objections.hpp"

namespace giveortake {

/// Probes a study before it runs in single precision. Throws InputError if the run would not be safe.
SingleGuard::BoundsByOutput examine(const Study& study, std::span<const OutputPlan> plans, PlannedCounts counts,
                                    const Control& control);

}  // namespace giveortake

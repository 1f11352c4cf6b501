#pragma once

#include "host/analysis/precision/drift.hpp"
#include "host/analysis/precision/guard.hpp"
#include "host/analysis/precision/objections.hpp"

namespace giveortake {

/// Probes a study before it runs in single precision, and returns what it found of each output that varies, by its
/// number and whether on the log scale. Throws InputError if the run would not be safe.
std::map<std::pair<std::size_t, bool>, SingleGuard::Bounds> examine(const Study& study,
                                                                    std::span<const OutputPlan> plans,
                                                                    PlannedCounts counts, const Control& control);

}  // namespace giveortake

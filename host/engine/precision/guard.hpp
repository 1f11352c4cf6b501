#pragma once

#include <optional>

#include "host/engine/pilot.hpp"
#include "host/results/result.hpp"

namespace giveortake {

/// How much a run will draw, at most.
struct PlannedCounts {
  std::uint64_t samples = 0;       // with evidence, those that it will keep
  std::uint64_t base_samples = 0;  // 0 if there are no pick-freeze indices
  std::uint64_t tried = 0;         // only with evidence
};

/// Decides whether single precision could move any figure by a tenth of its Monte Carlo error. docs/precision.md
/// gives the method.
class SingleGuard {
 public:
  /// The model must be in single precision.
  SingleGuard(const FittedModel& fitted, std::span<const OutputPlan> plans, PlannedCounts counts,
              const Control& control);

  /// Why the run should not start.
  [[nodiscard]] const std::optional<InputError>& objection() const { return objection_; }
  /// Why a finished run should not stand: it met a value that is not finite, or its errors are smaller than
  /// planned.
  [[nodiscard]] std::optional<InputError> objection_to(const Result& result) const;

  /// What the probes showed of one output, on one scale.
  struct Bounds {
    double mean = 0;   // how far it may move
    double index = 0;  // the share of itself by which one may move
    double noise = 0;  // a sample's error, over the deviation
  };
  /// By the number of each output that varies, and whether on the log scale.
  using BoundsByOutput = std::map<std::pair<std::size_t, bool>, Bounds>;

 private:
  const Model& model_;
  std::optional<InputError> objection_;
  BoundsByOutput bounds_;
};

}  // namespace giveortake

#pragma once

#include "host/analysis/pilot.hpp"
#include "host/results/result.hpp"

namespace giveortake {

/// Stands between an analysis and its back end, to run part of each pass or to supply one that was run elsewhere.
/// With a relay, which passes are run does not depend on what the earlier ones found.
class Relay {
 public:
  Relay() = default;
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  virtual ~Relay() = default;

  /// Called once, before the first pass.
  virtual void begin(const Result& start, std::span<const OutputPlan> plans) = 0;
  virtual Tally run(Backend& backend, const Job& job, const Control& control) = 0;
};

}  // namespace giveortake

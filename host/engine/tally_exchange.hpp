#pragma once

#include "host/engine/pilot.hpp"
#include "host/results/result.hpp"

namespace giveortake {

/// Stands between an analysis and its back end, to run part of each pass or to supply one that was run elsewhere.
/// With an exchange, which passes are run does not depend on what the earlier ones found.
class TallyExchange {
 public:
  TallyExchange() = default;
  TallyExchange(const TallyExchange&) = delete;
  TallyExchange& operator=(const TallyExchange&) = delete;
  virtual ~TallyExchange() = default;

  /// Called before the first pass, and again if the run starts afresh on another device.
  virtual void begin(const Result& start, std::span<const OutputPlan> plans) = 0;
  /// Whether the tallies that it returns are those of every sample.
  [[nodiscard]] virtual bool sees_whole_run() const = 0;
  virtual Tally run(Backend& backend, const Job& job, const Control& control) = 0;
};

}  // namespace giveortake

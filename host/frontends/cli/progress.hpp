#pragma once

#include <chrono>

#include "host/engine/runner.hpp"

namespace giveortake {

/// One line on standard error, redrawn in place and erased at the end. Silent unless that is a terminal and the
/// run is long enough to wonder about.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(const Progress& progress);

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool drawn_ = false;
  std::string stage_;
  Clock::time_point stage_start_ = Clock::now();
  Clock::time_point last_update_ = stage_start_;
  Clock::time_point next_drawing_ = stage_start_ + std::chrono::milliseconds(500);
};

}  // namespace giveortake

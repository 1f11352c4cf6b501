#pragma once

#include <span>
#include <vector>

namespace giveortake {

/// Times are to the second, so one tracker may seem to start just before the last has stopped.
inline constexpr double kTimeLeeway = 2;

/// A tracker, taken to have drawn its energy evenly.
struct Tracked {
  std::size_t machine;  // equal for those that could be on the same one
  double start;
  double end;
  double energy;
};

/// For each, the share that counts if trackers that run at once on like machines all meter one machine: at any
/// moment, only the one that reads most.
std::vector<double> shares_counted_once(std::span<const Tracked> trackers);

}  // namespace giveortake

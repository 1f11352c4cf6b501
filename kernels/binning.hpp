#pragma once

#include <cmath>
#include <cstdint>

#include "distributions/host_device.hpp"

namespace giveortake {

/// Maps an output to numbers near 1 before it is summed, so that squares neither cancel, overflow nor vanish.
struct Centring {
  double centre = 0;
  double scale = 1;  // a power of two, so scaling rounds nothing

  GIVEORTAKE_HOST_DEVICE double operator()(double y) const { return fma(y, scale, -centre * scale); }
  bool operator==(const Centring&) const = default;
};

/// Bins read straight off the bits of y - origin: equal in width within an octave, and logarithmic across octaves.
struct BitBins {
  static constexpr std::uint32_t kCount = 4096;

  double origin = 0;
  std::int64_t first = 0;  // the bits at which bin 0 would start; it also takes everything below
  std::uint32_t shift = 0;

  [[nodiscard]] GIVEORTAKE_HOST_DEVICE std::int64_t start(std::uint32_t bin) const {
    return first + (std::int64_t{bin} << shift);
  }

  GIVEORTAKE_HOST_DEVICE std::uint32_t operator()(double y) const {
    const auto bits = static_cast<std::int64_t>(to_bits(y - origin));
    if (bits < first) return 0;
    const std::int64_t bin = (bits - first) >> shift;
    return bin < kCount ? static_cast<std::uint32_t>(bin) : kCount - 1;
  }
  bool operator==(const BitBins&) const = default;
};

/// What a kTally instruction does with an output, and where its results go in a Tally.
struct TallyTarget {
  Centring centring;
  BitBins bit_bins;
  const double* edges = nullptr;  // if given, bin i starts at edges[i - 1], and keeps its own extremes
  std::uint32_t bins = 0;         // one more count follows them, for values that are not finite
  std::uint32_t first_count = 0;
  std::uint32_t first_sum = 0;
  std::uint32_t first_extreme = 0;  // the output's own; then those of its bins
};

}  // namespace giveortake

#pragma once

#include <cmath>
#include <cstdint>

#include "distributions/host_device.hpp"

namespace giveortake {

/// Maps an output to numbers near 1 before it is summed, so that squares neither cancel, overflow nor vanish.
template <class Real>
struct CentringOf {
  Real centre = 0;
  Real scale = 1;  // a power of two, so scaling rounds nothing

  GIVEORTAKE_HOST_DEVICE Real operator()(Real y) const { return std::fma(y, scale, -centre * scale); }
  bool operator==(const CentringOf&) const = default;
};
using Centring = CentringOf<double>;

/// Bins read straight off the bits of y - origin: equal in width within an octave, and logarithmic across octaves.
template <class Real>
struct BitBinsOf {
  static constexpr std::uint32_t kCount = 4096;

  Real origin = 0;
  SignedBits<Real> first = 0;  // the bits at which bin 0 would start; it also takes everything below
  std::uint32_t shift = 0;

  [[nodiscard]] GIVEORTAKE_HOST_DEVICE SignedBits<Real> start(std::uint32_t bin) const {
    return first + (static_cast<SignedBits<Real>>(bin) << shift);
  }

  GIVEORTAKE_HOST_DEVICE std::uint32_t operator()(Real y) const {
    const auto bits = static_cast<SignedBits<Real>>(to_bits(y - origin));
    if (bits < first) return 0;
    const auto bin = static_cast<Bits<Real>>(bits - first) >> shift;
    return bin < kCount ? static_cast<std::uint32_t>(bin) : kCount - 1;
  }
  bool operator==(const BitBinsOf&) const = default;
};
using BitBins = BitBinsOf<double>;

/// Where an output's results go in a Tally.
struct TallyPlace {
  std::uint32_t bins = 0;  // one more count follows them, for values that are not finite
  std::uint32_t first_count = 0;
  std::uint32_t first_sum = 0;
  std::uint32_t first_extreme = 0;  // the output's own; then those of its bins
};

/// What a kTally instruction does with an output.
template <class Real>
struct TallyTarget : TallyPlace {
  CentringOf<Real> centring;
  BitBinsOf<Real> bit_bins;
  const Real* edges = nullptr;  // if given, bin i starts at edges[i - 1], and keeps its own extremes
};

}  // namespace giveortake

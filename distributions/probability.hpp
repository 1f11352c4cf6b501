// How a kernel holds a probability u. A double is u itself. A float would lose the upper tail, since the last one
// below 1 is 1 - 6e-8, so it is u up to 1/2, and u - 1 from there on: its size is the nearer tail.
#pragma once

#include <cmath>

#include "distributions/host_device.hpp"

namespace giveortake {

/// No uniform is nearer than this to 0 or to 1.
template <class Real>
inline constexpr int kLeastTailExponent = kIsSingle<Real> ? -33 : -53;
template <class Real>
inline constexpr Real kLeastTail = kIsSingle<Real> ? 0x1p-33 : 0x1p-53;

inline constexpr double kLeastUniform = kLeastTail<double>;
inline constexpr double kGreatestUniform = 1 - kLeastUniform;

/// A probability by its distance from the nearer end, which is above 0 and at most 1/2.
template <class Real>
struct Folded {
  Real tail;
  bool upper;
};

GIVEORTAKE_HOST_DEVICE Folded<float> fold(float p) {
  return {from_bits<float>(to_bits(p) << 1 >> 1), to_bits(p) >> 31 != 0};
}
GIVEORTAKE_HOST_DEVICE Folded<double> fold(double p) {
  const bool upper = to_bits(p) > bits_of_power_of_two<double>(-1);
  return {upper ? 1 - p : p, upper};
}

GIVEORTAKE_HOST_DEVICE float unfold(Folded<float> p) { return p.upper ? -p.tail : p.tail; }
GIVEORTAKE_HOST_DEVICE double unfold(Folded<double> p) { return p.upper ? 1 - p.tail : p.tail; }

/// u, and 1 - u.
GIVEORTAKE_HOST_DEVICE double below(double p) { return p; }
GIVEORTAKE_HOST_DEVICE double above(double p) { return 1 - p; }
GIVEORTAKE_HOST_DEVICE float below(float p) { return p < 0 ? 1 + p : p; }
GIVEORTAKE_HOST_DEVICE float above(float p) { return p < 0 ? -p : 1 - p; }

/// u as a double.
GIVEORTAKE_HOST_DEVICE double widened(double p) { return p; }
GIVEORTAKE_HOST_DEVICE double widened(float p) { return p < 0 ? 1 + double{p} : p; }

}  // namespace giveortake

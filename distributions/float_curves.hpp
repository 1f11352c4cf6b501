#pragma once

#include <map>

#include "distributions/tabulate.hpp"

namespace giveortake {

/// A float draw is within two roundings of the double draw at a probability within this share of the nearer tail.
inline constexpr double kCubicTolerance = 0x1p-21;

/// The least float that is not below x, and the greatest that is not above it.
float float_at_least(double x);
inline float float_at_most(double x) { return -float_at_least(-x); }

/// Readies curves for single precision. Those that share a table of doubles share one of cubics.
class FloatCurves {
 public:
  OwnedCurve with_floats(OwnedCurve owned);

 private:
  std::map<std::shared_ptr<const CurveData>, std::shared_ptr<const std::vector<Cubic>>> tables_;
};

}  // namespace giveortake

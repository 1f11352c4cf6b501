#pragma once

#include <cmath>
#include <cstdint>

#include "distributions/host_device.hpp"

namespace giveortake {

/// Degree 7 in t, for -1 <= t <= 1, lowest power first. One cache line.
struct alignas(64) Polynomial {
  static constexpr int kTerms = 8;
  double coefficient[kTerms];

  GIVEORTAKE_HOST_DEVICE double operator()(double t) const {
    double sum = coefficient[kTerms - 1];
    for (int power = kTerms - 2; power >= 0; --power) sum = fma(sum, t, coefficient[power]);
    return sum;
  }
};

/// The least and the greatest uniform that a kernel makes.
inline constexpr double kLeastUniform = 0x1p-53;
inline constexpr double kGreatestUniform = 1 - 0x1p-53;

/// A quantile table has one row for each quarter octave of v = min(u, 1 - u), so the top bits of v are the row
/// and the rest are t. The lower tail takes the even rows and the upper tail the odd ones.
namespace quantile_rows {
inline constexpr int kFractionBits = 50;
inline constexpr std::uint64_t kFractionMask = (std::uint64_t{1} << kFractionBits) - 1;
inline constexpr std::uint64_t kFirstCell = std::uint64_t{1023 - 53} * 4;  // of kLeastUniform
inline constexpr std::uint32_t kCells = 52 * 4 + 1;                        // the last holds v = 1/2 alone
inline constexpr std::uint64_t kBitsOfEight = 0x4020000000000000;          // with a fraction, a value in [8, 10)
inline constexpr std::uint64_t kBitsOfHalf = 0x3FE0000000000000;
}  // namespace quantile_rows

/// The normal tail area has one row for each eighth of a standard deviation, out to just past kLeastUniform.
namespace normal_rows {
inline constexpr double kPerDeviation = 8;
inline constexpr double kLastPosition = 67;
}  // namespace normal_rows

/// A function of one variable in a form that kernels evaluate: a quantile function of kLeastUniform <= u <=
/// kGreatestUniform, or the normal distribution function that turns a copula's score back into such a u.
struct Curve {
  enum class Kind : std::uint32_t { kLinear, kTriangular, kTable, kSteps, kNormalCdf };

  /// One polynomial cannot follow a kink, a gap or an atom. Such a row has NaN for its first coefficient; the next
  /// two give the first of its pieces and their number. Piece i covers v from knots[i] to values[i].
  static constexpr int kFirstPiece = 1;
  static constexpr int kPieceCount = 2;

  Kind kind = Kind::kLinear;
  std::uint32_t knot_count = 0;
  const Polynomial* rows = nullptr;  // a table's rows, then its pieces
  const double* knots = nullptr;     // steps: the u at which each value but the first begins
  const double* values = nullptr;    // steps: the values
  double mode = 0;
  double location = 0;
  double scale = 1;
  double low = 0;
  double high = 1;
};

GIVEORTAKE_HOST_DEVICE double table_value(const Curve& curve, double u) {
  using namespace quantile_rows;
  const bool upper = to_bits(u) > kBitsOfHalf;
  const double v = upper ? 1 - u : u;
  const Polynomial& row = curve.rows[2 * ((to_bits(v) >> kFractionBits) - kFirstCell) + (upper ? 1 : 0)];
  if (!is_nan(row.coefficient[0])) return row(from_bits((to_bits(v) & kFractionMask) | kBitsOfEight) - 9);

  auto piece = static_cast<std::uint32_t>(row.coefficient[Curve::kFirstPiece]);
  piece += count_at_most(curve.knots + piece + 1,
                         static_cast<std::uint32_t>(row.coefficient[Curve::kPieceCount]) - 1, v);
  const double t = 2 * (v - curve.knots[piece]) / (curve.values[piece] - curve.knots[piece]) - 1;
  return curve.rows[2 * kCells + piece](t);
}

GIVEORTAKE_HOST_DEVICE double triangular_value(double mode, double u) {
  const bool rising = to_bits(u) < to_bits(mode);
  const double root = sqrt((rising ? u : 1 - u) * (rising ? mode : 1 - mode));
  return rising ? root : 1 - root;
}

GIVEORTAKE_HOST_DEVICE double normal_cdf_value(const Curve& curve, double z) {
  const double position = fmin(fabs(z) * normal_rows::kPerDeviation, normal_rows::kLastPosition);
  const double row = floor(position);
  const double tail = curve.rows[static_cast<std::uint32_t>(row)](fma(position - row, 2.0, -1.0));
  return z < 0 ? tail : 1 - tail;
}

template <Curve::Kind kKind>
GIVEORTAKE_HOST_DEVICE double evaluate_as(const Curve& curve, double x) {
  if constexpr (kKind == Curve::Kind::kSteps) {
    return curve.values[count_at_most(curve.knots, curve.knot_count, x)];
  } else {
    if constexpr (kKind == Curve::Kind::kTriangular) x = triangular_value(curve.mode, x);
    if constexpr (kKind == Curve::Kind::kTable) x = table_value(curve, x);
    if constexpr (kKind == Curve::Kind::kNormalCdf) x = normal_cdf_value(curve, x);
    x = fma(x, curve.scale, curve.location);
    // A polynomial or a rounding may overshoot the end of the support.
    if (to_ordinal(x) < to_ordinal(curve.low)) return curve.low;
    return to_ordinal(x) > to_ordinal(curve.high) ? curve.high : x;
  }
}

/// Calls `action.operator()<kind>()`, so that a loop over samples can sit inside the choice of kind.
template <class Action>
GIVEORTAKE_HOST_DEVICE auto with_kind(Curve::Kind kind, Action&& action) {
  switch (kind) {
    case Curve::Kind::kLinear:
      return action.template operator()<Curve::Kind::kLinear>();
    case Curve::Kind::kTriangular:
      return action.template operator()<Curve::Kind::kTriangular>();
    case Curve::Kind::kSteps:
      return action.template operator()<Curve::Kind::kSteps>();
    case Curve::Kind::kNormalCdf:
      return action.template operator()<Curve::Kind::kNormalCdf>();
    default:
      return action.template operator()<Curve::Kind::kTable>();
  }
}

inline double evaluate(const Curve& curve, double x) {
  return with_kind(curve.kind, [&]<Curve::Kind kKind>() { return evaluate_as<kKind>(curve, x); });
}

}  // namespace giveortake

#pragma once

#include <cmath>
#include <cstdint>

#include "distributions/probability.hpp"

namespace giveortake {

template <class Real>
inline constexpr int kTermsOf = kIsSingle<Real> ? 4 : 8;

/// In t, for -1 <= t <= 1, lowest power first. One cache line of doubles, or one 16-byte load of floats.
template <class Real>
struct alignas(kTermsOf<Real> * sizeof(Real)) PolynomialOf {
  static constexpr int kTerms = kTermsOf<Real>;
  Real coefficient[kTerms];

  GIVEORTAKE_HOST_DEVICE Real operator()(Real t) const {
    Real sum = coefficient[kTerms - 1];
    for (int power = kTerms - 2; power >= 0; --power) sum = std::fma(sum, t, coefficient[power]);
    return sum;
  }
};
using Polynomial = PolynomialOf<double>;
using Cubic = PolynomialOf<float>;

template <class Real>
struct TablePosition {
  std::uint32_t row;
  Real t;
};

/// A quantile table cuts each octave of the nearer tail into cells, 4 for doubles and 16 for floats, so the tail's
/// top bits are the cell and the rest are t. The lower tail takes the even rows and the upper tail the odd ones.
template <class Real>
struct QuantileRows {
  static constexpr int kCellBits = kIsSingle<Real> ? 4 : 2;
  static constexpr int kFractionBits = kMantissaBits<Real> - kCellBits;
  static constexpr Bits<Real> kFractionMask = (Bits<Real>{1} << kFractionBits) - 1;
  static constexpr Bits<Real> kFirstCell = bits_of_power_of_two<Real>(kLeastTailExponent<Real>) >> kFractionBits;
  /// The last holds 1/2 alone.
  static constexpr std::uint32_t kCells = ((-1 - kLeastTailExponent<Real>) << kCellBits) + 1;
  static constexpr std::uint32_t kRows = 2 * kCells;
  /// With a fraction, these bits make a value within 1 of kMiddle.
  static constexpr Bits<Real> kBitsOfStart = bits_of_power_of_two<Real>(kCellBits + 1);
  static constexpr Real kMiddle = (2 << kCellBits) + 1;

  GIVEORTAKE_HOST_DEVICE static Real cell_start(std::uint32_t cell) {
    return from_bits<Real>((kFirstCell + cell) << kFractionBits);
  }

  GIVEORTAKE_HOST_DEVICE static TablePosition<Real> locate(Folded<Real> p) {
    const Bits<Real> bits = to_bits(p.tail);
    return {
        2 * static_cast<std::uint32_t>((bits >> kFractionBits) - kFirstCell) + static_cast<std::uint32_t>(p.upper),
        from_bits<Real>((bits & kFractionMask) | kBitsOfStart) - kMiddle};
  }
};

/// The normal tail area has rows of equal width, out to just past the least tail.
template <class Real>
struct NormalRows {
  static constexpr Real kPerDeviation = kIsSingle<Real> ? 32 : 8;
  static constexpr std::uint32_t kRows = kIsSingle<Real> ? 205 : 68;

  GIVEORTAKE_HOST_DEVICE static TablePosition<Real> locate(Real z) {
    const Real position = std::fmin(std::fabs(z) * kPerDeviation, Real{kRows - 1});
    const Real row = std::floor(position);
    return {static_cast<std::uint32_t>(row), std::fma(position - row, Real{2}, Real{-1})};
  }

  /// In a table with twice the rows, the odd ones being above the median.
  GIVEORTAKE_HOST_DEVICE static TablePosition<Real> locate_with_side(Real z) {
    const TablePosition<Real> at = locate(z);
    return {2 * at.row + (z < 0 ? 0 : 1), at.t};
  }
};

/// Takes a shape's standard value to its place. A polynomial or a rounding may overshoot the ends, so it clamps.
template <class Real>
struct Placement {
  Real location = 0;
  Real scale = 1;
  Real low = 0;
  Real high = 1;

  GIVEORTAKE_HOST_DEVICE Real operator()(Real standard) const {
    const Real x = std::fma(standard, scale, location);
    if constexpr (kIsSingle<Real>) {
      return std::fmin(std::fmax(x, low), high);
    } else {
      if (to_ordinal(x) < to_ordinal(low)) return low;
      return to_ordinal(x) > to_ordinal(high) ? high : x;
    }
  }
};

/// The part of a curve that differs with the precision.
template <class Real>
struct alignas(16) CurveNumbers {
  Placement<Real> place;
  const PolynomialOf<Real>* rows = nullptr;
  Real mode = 0;
  bool has_split_rows = false;
};

/// A function of one variable in a form that kernels evaluate: a quantile function of a probability; the normal
/// distribution function that turns a copula's score back into one; or, in double only, those two in one table.
struct Curve {
  enum class Kind : std::uint32_t { kLinear, kTriangular, kTable, kSteps, kNormalCdf, kOfScore };

  /// One polynomial cannot follow a kink, a gap or an atom. Such a row has NaN for its first coefficient. In
  /// double, the next two give the first of its pieces, which follow the rows, and their number; piece i covers the
  /// tail from knots[i] to values[i]. In single, it defers to the doubles.
  static constexpr int kFirstPiece = 1;
  static constexpr int kPieceCount = 2;

  Kind kind = Kind::kLinear;
  std::uint32_t knot_count = 0;
  const double* knots = nullptr;   // steps: the u at which each value but the first begins
  const double* values = nullptr;  // steps: the values
  CurveNumbers<double> doubles;
  CurveNumbers<float> floats;  // set by FloatCurves

  template <class Real>
  [[nodiscard]] GIVEORTAKE_HOST_DEVICE const CurveNumbers<Real>& numbers() const {
    if constexpr (kIsSingle<Real>) {  // NOLINT(bugprone-branch-clone): they differ
      return floats;
    } else {
      return doubles;
    }
  }
};

/// The standard value, from any row.
GIVEORTAKE_HOST_DEVICE double table_value(const Curve& curve, Folded<double> p) {
  const TablePosition<double> at = QuantileRows<double>::locate(p);
  const Polynomial& row = curve.doubles.rows[at.row];
  if (!is_nan(row.coefficient[0])) return row(at.t);

  auto piece = static_cast<std::uint32_t>(row.coefficient[Curve::kFirstPiece]);
  piece += count_at_most(curve.knots + piece + 1,
                         static_cast<std::uint32_t>(row.coefficient[Curve::kPieceCount]) - 1, p.tail);
  const double t = 2 * (p.tail - curve.knots[piece]) / (curve.values[piece] - curve.knots[piece]) - 1;
  return curve.doubles.rows[QuantileRows<double>::kRows + piece](t);
}

/// For where a row's own polynomial gives NaN.
template <class Real>
GIVEORTAKE_HOST_DEVICE Real split_row_value(const Curve& curve, Real p) {
  const Folded<Real> folded = fold(p);
  return static_cast<Real>(table_value(curve, {folded.tail, folded.upper}));
}

template <class Real>
GIVEORTAKE_HOST_DEVICE Real triangular_value(Real mode, Real p) {
  const bool rising = to_bits(below(p)) < to_bits(mode);
  const Real root = std::sqrt((rising ? below(p) : above(p)) * (rising ? mode : 1 - mode));
  return rising ? root : 1 - root;
}

template <class Real>
GIVEORTAKE_HOST_DEVICE Real step_value(const Curve& curve, Real p) {
  return static_cast<Real>(curve.values[count_at_most(curve.knots, curve.knot_count, widened(p))]);
}

/// The probability below a normal score z, given the area beyond it.
template <class Real>
GIVEORTAKE_HOST_DEVICE Real normal_probability(const Placement<Real>& place, Real z, Real area) {
  if constexpr (kIsSingle<Real>) return unfold(Folded<Real>{place(area), !(z < 0)});
  return place(unfold(Folded<Real>{area, !(z < 0)}));
}

/// The plain scalar evaluator.
template <class Real>
Real evaluate(const Curve& curve, Real x) {
  const CurveNumbers<Real>& numbers = curve.numbers<Real>();
  if (curve.kind == Curve::Kind::kSteps) return step_value(curve, x);
  if (curve.kind == Curve::Kind::kLinear) return numbers.place(below(x));
  if (curve.kind == Curve::Kind::kTriangular) return numbers.place(triangular_value(numbers.mode, x));
  if (curve.kind == Curve::Kind::kNormalCdf) {
    const auto [row, t] = NormalRows<Real>::locate(x);
    return normal_probability(numbers.place, x, numbers.rows[row](t));
  }
  const auto [row, t] = curve.kind == Curve::Kind::kOfScore ? NormalRows<Real>::locate_with_side(x)
                                                            : QuantileRows<Real>::locate(fold(x));
  const Real standard = numbers.rows[row](t);
  return numbers.place(is_nan(standard) ? split_row_value(curve, x) : standard);
}

}  // namespace giveortake

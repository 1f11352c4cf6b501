#include "distributions/float_curves.hpp"

#include <algorithm>
#include <limits>

#include "distributions/chebyshev.hpp"

namespace giveortake {
namespace {

using Rows = QuantileRows<float>;

constexpr Cubic kDeferred{{std::numeric_limits<float>::quiet_NaN()}};

Cubic quantile_row(const Curve& curve, std::uint32_t cell, bool upper) {
  if (cell + 1 == Rows::kCells) return {{static_cast<float>(table_value(curve, {0.5, upper}))}};
  const double start = Rows::cell_start(cell);
  const double half = (Rows::cell_start(cell + 1) - start) / 2;
  const auto exact = [&](double t) { return table_value(curve, {start + half * (1 + t), upper}); };
  const Cubic cubic = chebyshev::interpolate<float>(chebyshev::nodes<float>().unaryExpr(exact));

  // Where a Chebyshev cubic errs most, from the cell's first float to its last.
  constexpr float kLast = 1 - 2.0F / (Rows::kFractionMask + 1);
  const double slope = std::abs(exact(kLast) - exact(-1)) / (2 * half);
  for (const float t : {-1.0F, -0.70711F, 0.0F, 0.70711F, kLast}) {
    const double allowed = slope * start * kCubicTolerance + 0x1p-23 * std::abs(exact(t));
    if (!(std::abs(cubic(t) - exact(t)) <= allowed)) return kDeferred;
  }
  return cubic;
}

std::vector<Cubic> cubics_of(const Curve& curve) {
  std::vector<Cubic> rows;
  if (curve.kind == Curve::Kind::kTable) {
    for (std::uint32_t row = 0; row < Rows::kRows; ++row)
      rows.push_back(quantile_row(curve, row / 2, row % 2 == 1));
    return rows;
  }
  for (std::uint32_t row = 0; row < NormalRows<float>::kRows; ++row) {
    const auto area = [&](double t) {
      return evaluate(curve, -(row + (1 + t) / 2) / NormalRows<float>::kPerDeviation);
    };
    rows.push_back(chebyshev::interpolate<float>(chebyshev::nodes<float>().unaryExpr(area)));
  }
  return rows;
}

}  // namespace

float float_at_least(double x) {
  const auto nearest = static_cast<float>(x);
  return nearest < x ? std::nextafter(nearest, std::numeric_limits<float>::infinity()) : nearest;
}

OwnedCurve FloatCurves::with_floats(OwnedCurve owned) {
  Curve& curve = owned.curve;
  const Placement<double>& place = curve.doubles.place;
  curve.floats.mode = static_cast<float>(curve.doubles.mode);
  // The ends are rounded inwards, so that no draw leaves its stated bounds.
  curve.floats.place = {static_cast<float>(place.location), static_cast<float>(place.scale),
                        float_at_least(place.low), float_at_most(place.high)};
  if (curve.kind == Curve::Kind::kNormalCdf) curve.floats.place = {.low = kLeastTail<float>, .high = 0.5};
  if (curve.kind == Curve::Kind::kTable || curve.kind == Curve::Kind::kNormalCdf) {
    std::shared_ptr<const std::vector<Cubic>>& table = tables_[owned.data];
    if (!table) table = std::make_shared<std::vector<Cubic>>(cubics_of(curve));
    owned.cubics = table;
    curve.floats.rows = table->data();
    curve.floats.has_split_rows =
        std::ranges::any_of(*table, [](const Cubic& row) { return is_nan(row.coefficient[0]); });
  }
  return owned;
}

}  // namespace giveortake

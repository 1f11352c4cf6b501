#include "distributions/stated_points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/input_error.hpp"
#include "distributions/shapes.hpp"

namespace giveortake {
namespace {

constexpr std::size_t kMostPoints = 1000;
constexpr const char* kExample = "write, for example, quantiles([5%, 50%, 95%], [1.5, 2, 5])";

struct Knot {
  double score;
  double value;
  double slope = 0;
};

/// A Hermite spline of a standard normal. Boost's pchip needs four points, and is flat at an end that bends.
class SplineOfNormal final : public Shape {
 public:
  /// Both scores and values must rise.
  explicit SplineOfNormal(std::vector<Knot> knots) : Shape({.key = key_of(knots)}), knots_(std::move(knots)) {
    const auto secant = [&](std::size_t i) {
      return (knots_[i + 1].value - knots_[i].value) / (knots_[i + 1].score - knots_[i].score);
    };
    // A harmonic mean is under twice either secant, which keeps each cubic rising (Fritsch and Butland 1984).
    for (std::size_t i = 0; i < knots_.size(); ++i)
      knots_[i].slope = 2 / (1 / secant(i > 0 ? i - 1 : 0) + 1 / secant(std::min(i, knots_.size() - 2)));
  }

  [[nodiscard]] double quantile(Tails level) const override { return value_at(normal_->quantile(level)); }

  [[nodiscard]] Tails tails(double x) const override {
    const auto next = std::ranges::upper_bound(knots_, x, {}, &Knot::value);
    if (next == knots_.begin() || next == knots_.end()) {
      const Knot& end = next == knots_.begin() ? knots_.front() : knots_.back();
      return normal_->tails(end.score + (x - end.value) / end.slope);
    }
    Range scores{next[-1].score, next->score};
    for (int halving = 0; halving < 64; ++halving) {
      const double middle = (scores.low + scores.high) / 2;
      (value_at(middle) <= x ? scores.low : scores.high) = middle;
    }
    return normal_->tails(scores.low);
  }

 private:
  static std::string key_of(const std::vector<Knot>& knots) {
    std::string key = "spline(";
    for (const Knot& knot : knots) key += fmt::format("{}:{},", knot.score, knot.value);
    return key + ")";
  }

  [[nodiscard]] double value_at(double score) const {
    const auto next = std::ranges::upper_bound(knots_, score, {}, &Knot::score);
    const Knot& from = next == knots_.begin() ? *next : next[-1];
    const double step = score - from.score;
    if (next == knots_.begin() || next == knots_.end()) return from.value + step * from.slope;
    const double t = step / (next->score - from.score);
    return from.value + t * t * (3 - 2 * t) * (next->value - from.value) +
           step * (1 - t) * ((1 - t) * from.slope - t * next->slope);
  }

  std::vector<Knot> knots_;
  shapes::Pointer normal_ = shapes::normal();
};

using Points = std::vector<std::pair<double, double>>;  // each a level and its value

Points checked_points(std::span<const double> levels, std::span<const double> values) {
  if (levels.size() != values.size()) {
    throw InputError(fmt::format("quantiles() has {} levels but {} values", levels.size(), values.size()),
                     kExample);
  }
  if (levels.size() < 2 || levels.size() > kMostPoints)
    throw InputError(fmt::format("quantiles() takes from 2 to {} points, not {}", kMostPoints, levels.size()),
                     kExample);
  Points points;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (!(levels[i] > 0 && levels[i] < 1)) {
      throw InputError(fmt::format("a level must lie between 0% and 100%, but one is {:g}", levels[i]),
                       levels[i] == 0 || levels[i] == 1 ? "give hard limits as the input's bounds, or use pert()"
                                                        : std::string("the levels come first; ") + kExample);
    }
    if (!std::isfinite(values[i])) throw InputError("the values of quantiles() must be finite", kExample);
    points.emplace_back(levels[i], values[i]);
  }
  std::ranges::sort(points);
  const auto fault = std::ranges::adjacent_find(points, [](const auto& point, const auto& next) {
    return point.first == next.first || point.second >= next.second;
  });
  if (fault == points.end()) return points;
  throw InputError(
      fmt::format("the {:g}% point is {:g} and the {:g}% point is {:g}, but levels and values must rise together",
                  100 * fault[0].first, fault[0].second, 100 * fault[1].first, fault[1].second),
      "a level is the chance of being below its value; for a value with a chance of its own, use mixture()");
}

}  // namespace

Distribution through_points(std::span<const double> levels, std::span<const double> values, Range bounds) {
  const Points points = checked_points(levels, values);
  const auto fit = [&](auto transform) {
    std::vector<Knot> knots;
    for (const auto& [level, value] : points)
      knots.push_back({shapes::normal()->quantile(Tails::lower(level)), transform(value)});
    const auto is_flat = [](const Knot& knot, const Knot& next) {
      return !(knot.score < next.score && std::isnormal(next.value - knot.value));
    };
    if (std::ranges::adjacent_find(knots, is_flat) != knots.end())
      throw InputError("two of its points are too close together, or too far apart, to compute with", "drop one");
    return shapes::Pointer(std::make_shared<SplineOfNormal>(std::move(knots)));
  };
  const double least = points.front().second;
  const bool has_floor = std::isfinite(bounds.low) && least > bounds.low;
  const bool has_ceiling = std::isfinite(bounds.high) && points.back().second < bounds.high;
  if (has_floor && has_ceiling) {
    const auto logit = [&](double x) { return std::log((x - bounds.low) / (bounds.high - x)); };
    return Distribution(shapes::logistic_of(Distribution(fit(logit))), bounds.low, bounds.high - bounds.low)
        .with_support(bounds);
  }
  if (has_ceiling) {
    const shapes::Pointer rising = fit([&](double x) { return -std::log(bounds.high - x); });
    return Distribution(shapes::negated(shapes::exponentiated(Distribution(shapes::negated(rising)))), bounds.high);
  }
  if (has_floor || least > 0) {
    const double floor = has_floor ? bounds.low : 0;
    return Distribution(shapes::exponentiated(Distribution(fit([&](double x) { return std::log(x - floor); }))),
                        floor);
  }
  return Distribution(fit([](double x) { return x; }));
}

}  // namespace giveortake

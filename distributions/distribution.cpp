#include "distributions/distribution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/input_error.hpp"
#include "distributions/host_device.hpp"

namespace giveortake {
namespace {

double just_below(double x) { return std::nextafter(x, -kInfinity); }

/// The probability between two points, taken in the tail where the subtraction loses least.
double between(Tails from, Tails to) { return from.is_lower() ? to.below - from.below : from.above - to.above; }

class Truncated final : public Shape {
 public:
  Truncated(std::shared_ptr<const Shape> whole, Range range, Tails start, Tails end)
      : Shape(describe(*whole, range, start, end)), whole_(std::move(whole)), start_(start), end_(end) {}

  [[nodiscard]] Tails tails(double x) const override {
    if (x < facts().support.low) return {0, 1};
    if (x >= facts().support.high) return {1, 0};
    const Tails at = whole_->tails(x);
    return {between(start_, at) / mass_, between(at, end_) / mass_};
  }

  [[nodiscard]] double quantile(Tails level) const override {
    const double x = whole_->quantile({start_.below + level.below * mass_, end_.above + level.above * mass_});
    return std::clamp(x, facts().support.low, facts().support.high);
  }

 private:
  static Facts describe(const Shape& whole, Range range, Tails start, Tails end) {
    const Facts& given = whole.facts();
    const double mass = between(start, end);
    Facts facts{.support = {std::max(range.low, given.support.low), std::min(range.high, given.support.high)}};
    if (!given.key.empty()) facts.key = fmt::format("truncate({},{},{})", given.key, range.low, range.high);
    for (const Atom& atom : given.atoms) {
      if (range.contains(atom.value)) facts.atoms.push_back({atom.value, atom.mass / mass});
    }
    facts.resolution = given.resolution * std::min(start.above, end.below) / mass;
    return facts;
  }

  std::shared_ptr<const Shape> whole_;
  Tails start_;
  Tails end_;
  double mass_ = between(start_, end_);
};

}  // namespace

double Shape::quantile(Tails level) const {
  std::int64_t low = to_ordinal(facts_.support.low);
  std::int64_t high = to_ordinal(facts_.support.high);
  while (low < high) {
    const std::int64_t middle = std::midpoint(low, high);
    const Tails at = tails(from_ordinal(middle));
    if (level.is_lower() ? at.below >= level.below : at.above <= level.above) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return from_ordinal(low) + 0.0;
}

Distribution::Distribution(std::shared_ptr<const Shape> shape, double location, long double scale)
    : shape_(std::move(shape)), location_(location), scale_(scale) {
  if (!std::isfinite(this->scale())) {
    throw InputError("its width is too large to compute with", "use a larger unit");
  }
  support_ = {place(shape_->facts().support.low), place(shape_->facts().support.high)};
}

double Distribution::place(double standard) const { return static_cast<double>(location_ + scale_ * standard); }
double Distribution::standardise(double x) const { return static_cast<double>((x - location_) / scale_); }

std::vector<Atom> Distribution::atoms() const {
  std::vector<Atom> atoms = shape_->facts().atoms;
  for (Atom& atom : atoms) atom.value = place(atom.value);
  return atoms;
}

Tails Distribution::tails(double x) const {
  if (x < support_.low) return {0, 1};
  if (x >= support_.high) return {1, 0};
  return shape_->tails(standardise(x));
}

double Distribution::quantile(Tails level) const {
  return std::clamp(place(shape_->quantile(level)), support_.low, support_.high);
}

double Distribution::share_outside(Range range) const {
  return (range.low > support_.low ? tails(just_below(range.low)).below : 0) + tails(range.high).above;
}

Distribution Distribution::shifted(double offset) const {
  return Distribution(shape_, location_ + offset, scale_)
      .with_support({support_.low + offset, support_.high + offset});
}

Distribution Distribution::scaled(long double factor) const {
  return Distribution(shape_, static_cast<double>(location_ * factor), scale_ * factor)
      .with_support({static_cast<double>(support_.low * factor), static_cast<double>(support_.high * factor)});
}

Distribution Distribution::with_support(Range support) const {
  Distribution copy = *this;
  copy.support_ = support;
  return copy;
}

Distribution Distribution::truncated(Range range) const {
  const Range kept{std::max(range.low, support_.low), std::min(range.high, support_.high)};
  if (kept.low == support_.low && kept.high == support_.high) return *this;
  const auto nothing_left = [&] {
    return InputError(fmt::format("the distribution has no probability between {} and {}", range.low, range.high),
                      "widen the limits; they are in the input's own unit, not in standard deviations");
  };
  if (is_discrete()) {
    std::vector<double> values;
    std::vector<double> weights;
    for (const Atom& atom : atoms()) {
      if (!range.contains(atom.value)) continue;
      values.push_back(atom.value);
      weights.push_back(atom.mass);
    }
    if (values.empty()) throw nothing_left();
    return discrete(values, weights);
  }
  const Range standard{standardise(kept.low), standardise(kept.high)};
  const Tails start = kept.low > support_.low ? shape_->tails(just_below(standard.low)) : Tails{0, 1};
  const Tails end = tails(kept.high);
  // Below this, the smallest uniform times the mass would underflow.
  if (kept.low > kept.high || !(between(start, end) > 1e-280)) throw nothing_left();
  auto shape = std::make_shared<Truncated>(shape_, standard, start, end);
  if (shape->facts().resolution > 1e-8) {
    throw InputError("the limits are too close together to compute with", "use uniform(low, high) or a constant");
  }
  return Distribution(std::move(shape), location_, scale_).with_support(kept);
}

}  // namespace giveortake

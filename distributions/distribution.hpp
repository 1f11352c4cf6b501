#pragma once

#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace giveortake {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

/// A closed interval; either end may be infinite.
struct Range {
  double low = -kInfinity;
  double high = kInfinity;

  [[nodiscard]] bool contains(double x) const { return low <= x && x <= high; }
};

/// P(X <= x) and P(X > x). Both are kept because 1 - p has no digits left in the upper tail.
struct Tails {
  double below;
  double above;

  static Tails lower(double p) { return {p, 1 - p}; }
  static Tails upper(double q) { return {1 - q, q}; }
  [[nodiscard]] bool is_lower() const { return below <= above; }
};

/// A single value with a probability of its own.
struct Atom {
  double value;
  double mass;
};

/// A distribution before its location and scale are applied. Host only: kernels evaluate a Curve made from it.
class Shape {
 public:
  enum class Kind { kUniform, kTriangular, kDiscrete, kGeneral };

  struct Facts {
    Kind kind = Kind::kGeneral;
    Range support;
    std::string key;              // equal keys mean equal shapes; empty if the shape is not worth caching
    std::vector<Atom> atoms;      // ascending
    double mode = 0;              // of a triangular shape, on [0, 1]
    double resolution = 0x1p-53;  // probabilities closer than this cannot be told apart
  };

  explicit Shape(Facts facts) : facts_(std::move(facts)) {}
  Shape(const Shape&) = delete;
  Shape& operator=(const Shape&) = delete;
  virtual ~Shape() = default;

  [[nodiscard]] const Facts& facts() const { return facts_; }
  [[nodiscard]] virtual Tails tails(double x) const = 0;
  /// The least x whose tails reach `level`. By default it bisects `tails`, which is exact at gaps and atoms.
  [[nodiscard]] virtual double quantile(Tails level) const;

 private:
  Facts facts_;
};

/// location + scale * shape, with scale > 0. Holding the two apart keeps the digits of normal(1e12, 1e-3), and
/// lets all normal inputs share one table.
class Distribution {
 public:
  explicit Distribution(std::shared_ptr<const Shape> shape, double location = 0, long double scale = 1);

  [[nodiscard]] const Shape& shape() const { return *shape_; }
  [[nodiscard]] double location() const { return location_; }
  [[nodiscard]] double scale() const { return static_cast<double>(scale_); }
  [[nodiscard]] Range support() const { return support_; }
  [[nodiscard]] bool is_discrete() const { return shape_->facts().kind == Shape::Kind::kDiscrete; }
  [[nodiscard]] std::vector<Atom> atoms() const;

  [[nodiscard]] Tails tails(double x) const;
  [[nodiscard]] double quantile(Tails level) const;
  [[nodiscard]] double quantile(double level) const { return quantile(Tails::lower(level)); }
  [[nodiscard]] double share_outside(Range range) const;

  [[nodiscard]] Distribution shifted(double offset) const;
  /// The same quantity in another unit.
  [[nodiscard]] Distribution scaled(long double factor) const;
  /// Conditional on lying in `range`, ends included. Throws InputError if nothing lies there.
  [[nodiscard]] Distribution truncated(Range range) const;
  /// States the ends exactly, where location + scale * end would be off by a rounding.
  [[nodiscard]] Distribution with_support(Range support) const;

 private:
  [[nodiscard]] double place(double standard) const;
  [[nodiscard]] double standardise(double x) const;

  std::shared_ptr<const Shape> shape_;
  double location_;
  long double scale_;  // so that 48 h is exactly 2 d
  Range support_;
};

/// Values in any order, repeats allowed. Weights are normalised; bad ones throw InputError.
Distribution discrete(std::span<const double> values, std::span<const double> weights);
Distribution point_mass(double value);
Distribution mixture(std::span<const Distribution> parts, std::span<const double> weights);

}  // namespace giveortake

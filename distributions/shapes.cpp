#include "distributions/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <functional>
#include <numbers>

namespace giveortake::shapes {
namespace {

namespace math = boost::math;

// Staying in double is several times quicker, and still far more accurate than the tables built from it.
using Policy = math::policies::policy<math::policies::promote_double<false>,
                                      math::policies::overflow_error<math::policies::ignore_error>>;

constexpr Range kUnitInterval{0, 1};
constexpr Range kPositive{0, kInfinity};

/// A shape given by two functions. `tails` is called only strictly inside the support.
class Smooth final : public Shape {
 public:
  Smooth(Facts facts, std::function<Tails(double)> tails, std::function<double(Tails)> quantile)
      : Shape(std::move(facts)), tails_(std::move(tails)), quantile_(std::move(quantile)) {}

  [[nodiscard]] Tails tails(double x) const override {
    if (x <= facts().support.low) return {0, 1};
    if (x >= facts().support.high) return {1, 0};
    return tails_(x);
  }

  [[nodiscard]] double quantile(Tails level) const override {
    try {
      const double x = quantile_(level);
      if (!std::isnan(x)) return std::clamp(x, facts().support.low, facts().support.high);
    } catch (const std::exception&) {
      // Boost's root finders give up on some extreme parameters; bisection does not.
      return Shape::quantile(level);
    }
    return Shape::quantile(level);
  }

 private:
  std::function<Tails(double)> tails_;
  std::function<double(Tails)> quantile_;
};

Pointer smooth(Shape::Facts facts, std::function<Tails(double)> tails, std::function<double(Tails)> quantile) {
  return std::make_shared<Smooth>(std::move(facts), std::move(tails), std::move(quantile));
}

/// A rising function of another distribution.
Pointer mapped(const char* name, const Distribution& inner, double (*function)(double), double (*inverse)(double)) {
  return smooth(
      {.support = {function(inner.support().low), function(inner.support().high)},
       .key = fmt::format("{}({}+{}*{})", name, inner.location(), inner.scale(), inner.shape().facts().key)},
      [=](double x) { return inner.tails(inverse(x)); },
      [=](Tails level) { return function(inner.quantile(level)); });
}

Tails mirrored(Tails tails) { return {tails.above, tails.below}; }

Tails normal_tails(double z) {
  const Tails far = Tails::lower(std::erfc(std::abs(z) / std::numbers::sqrt2) / 2);
  return z < 0 ? far : mirrored(far);
}

double normal_score(Tails level) {
  const double distance = std::numbers::sqrt2 * math::erfc_inv(2 * std::min(level.below, level.above), Policy());
  return level.is_lower() ? -distance : distance;
}

/// -log P(X > x), and its inverse: the scale on which the exponential-like families are simple.
double hazard(Tails level) { return level.is_lower() ? -std::log1p(-level.below) : -std::log(level.above); }
Tails from_hazard(double hazard) { return {-std::expm1(-hazard), std::exp(-hazard)}; }

}  // namespace

Pointer uniform() {
  return smooth({.kind = Shape::Kind::kUniform, .support = kUnitInterval, .key = "uniform"}, Tails::lower,
                [](Tails level) { return level.below; });
}

Pointer triangular(double mode) {
  return smooth(
      {.kind = Shape::Kind::kTriangular,
       .support = kUnitInterval,
       .key = fmt::format("triangular({})", mode),
       .mode = mode},
      [=](double x) {
        return x <= mode ? Tails::lower(x * x / mode) : Tails::upper((1 - x) * (1 - x) / (1 - mode));
      },
      [=](Tails level) {
        return level.below < mode ? std::sqrt(level.below * mode) : 1 - std::sqrt(level.above * (1 - mode));
      });
}

Pointer loguniform(double low, double high) {
  const double start = std::log(low);
  const double width = std::log(high) - start;
  return smooth(
      {.support = {low, high}, .key = fmt::format("loguniform({},{})", low, high)},
      [=](double x) { return Tails::lower(std::clamp((std::log(x) - start) / width, 0.0, 1.0)); },
      [=](Tails level) {
        return level.is_lower() ? low * std::exp(level.below * width) : high * std::exp(-level.above * width);
      });
}

Pointer normal() { return smooth({.key = "normal"}, normal_tails, normal_score); }

Pointer exponentiated(const Distribution& logarithm) {
  return mapped(
      "exp", logarithm, [](double y) { return std::exp(y); }, [](double x) { return std::log(x); });
}

Pointer negated(const Pointer& shape) {
  const Range support = shape->facts().support;
  return smooth(
      {.support = {-support.high, 0.0 - support.low}, .key = "-" + shape->facts().key},
      [=](double x) { return mirrored(shape->tails(-x)); },
      [=](Tails level) { return -shape->quantile(mirrored(level)); });
}

Pointer logistic_of(const Distribution& logit) {
  return mapped(
      "logistic", logit, [](double y) { return 1 / (1 + std::exp(-y)); },
      [](double x) { return std::log(x / (1 - x)); });
}

Pointer beta(double a, double b) {
  return smooth(
      {.support = kUnitInterval, .key = fmt::format("beta({},{})", a, b)},
      [=](double x) {
        return x < a / (a + b) ? Tails::lower(math::ibeta(a, b, x, Policy()))
                               : Tails::upper(math::ibetac(a, b, x, Policy()));
      },
      [=](Tails level) {
        return level.is_lower() ? math::ibeta_inv(a, b, level.below, Policy())
                                : math::ibetac_inv(a, b, level.above, Policy());
      });
}

Pointer gamma(double shape) {
  return smooth(
      {.support = kPositive, .key = fmt::format("gamma({})", shape)},
      [=](double x) {
        return x < shape ? Tails::lower(math::gamma_p(shape, x, Policy()))
                         : Tails::upper(math::gamma_q(shape, x, Policy()));
      },
      [=](Tails level) {
        return level.is_lower() ? math::gamma_p_inv(shape, level.below, Policy())
                                : math::gamma_q_inv(shape, level.above, Policy());
      });
}

Pointer weibull(double shape) {
  return smooth(
      {.support = kPositive, .key = fmt::format("weibull({})", shape)},
      [=](double x) { return from_hazard(std::pow(x, shape)); },
      [=](Tails level) { return std::pow(hazard(level), 1 / shape); });
}

Pointer pareto(double shape) {
  return smooth(
      {.support = {1, kInfinity}, .key = fmt::format("pareto({})", shape)},
      [=](double x) { return from_hazard(shape * std::log(x)); },
      [=](Tails level) { return std::exp(hazard(level) / shape); });
}

Pointer gumbel() {
  return smooth(
      {.key = "gumbel"}, [](double x) { return mirrored(from_hazard(std::exp(-x))); },
      [](Tails level) { return -std::log(hazard(mirrored(level))); });
}

Pointer student_t(double df) {
  const math::students_t_distribution<double, Policy> student(df);
  return smooth(
      {.key = fmt::format("student_t({})", df)},
      [=](double x) {
        const Tails far = Tails::lower(math::cdf(student, -std::abs(x)));
        return x < 0 ? far : mirrored(far);
      },
      [=](Tails level) {
        return level.is_lower() ? math::quantile(student, level.below) : -math::quantile(student, level.above);
      });
}

double student_critical_value(double confidence, double df) {
  return student_t(df)->quantile(Tails::upper((1 - confidence) / 2));
}

}  // namespace giveortake::shapes

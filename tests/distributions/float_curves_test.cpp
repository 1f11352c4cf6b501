#include "distributions/float_curves.hpp"

#include <cmath>

#include "kernels/random.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;

TEST_CASE("Float uniforms are symmetric, and reach as far into one tail as the other", "[distributions]") {
  CHECK(to_uniform(std::uint32_t{0}) == 0x1p-33F);
  CHECK(to_uniform(UINT32_MAX) == -0x1p-33F);
  CHECK(to_uniform(std::uint32_t{0x7FFFFFFF}) == 0.5F);
  CHECK(to_uniform(std::uint32_t{0x80000000}) == -0.5F);
  for (const std::uint32_t bits : {1U, 1000U, 0x400000U}) {
    CHECK(widened(to_uniform(bits)) == (bits + 0.5) * 0x1p-32);
    CHECK(widened(to_uniform(~bits)) == (~bits + 0.5) * 0x1p-32);
  }
}

TEST_CASE("Float draws follow the exact quantile function into both tails", "[distributions]") {
  const std::string text =
      GENERATE("1.5 to 4", "normal(0, 1)", "pert(0.5, 0.8, 1)", "gamma(shape=2, scale=3)",
               "truncate(normal(550, 120), 100, 1000)", "mixture([uniform(1, 2), 3, 5 to 6], [1, 1, 1])");
  std::vector<std::string> warnings;
  const Distribution distribution = Value(text).distribution(Unit(), {}, {}, warnings);
  const OwnedCurve owned = FloatCurves().with_floats(CurveCache().quantile_curve(distribution));
  for (int step = 0; step <= 3200; ++step) {
    const auto tail = static_cast<float>(std::exp2(-1 - step / 100.0));
    for (const bool upper : {false, true}) {
      // Boost.Math's quantiles, at each end of the tolerance.
      const auto exact = [&](double share) {
        return distribution.quantile(upper ? Tails::upper(tail * share) : Tails::lower(tail * share));
      };
      const auto [low, high] = std::minmax({exact(1 - 2 * kCubicTolerance), exact(1 + 2 * kCubicTolerance)});
      const double found = evaluate(owned.curve, upper ? -tail : tail);
      const double roundings = 0x1p-22 * (std::abs(found) + std::abs(distribution.location()));
      CAPTURE(text, tail, upper, found, low, high);
      REQUIRE((low - roundings <= found && found <= high + roundings && distribution.support().contains(found)));
    }
  }
}

TEST_CASE("The float normal distribution function keeps its digits in both tails", "[distributions]") {
  const OwnedCurve owned = FloatCurves().with_floats(CurveCache().normal_cdf());
  for (int step = 1; step < 630; ++step) {
    const float z = static_cast<float>(step) / 100;
    const double tail = std::erfc(z / std::sqrt(2.0)) / 2;
    CAPTURE(z);
    REQUIRE_THAT(evaluate(owned.curve, -z), WithinRel(static_cast<float>(tail), 1e-6F));
    REQUIRE(evaluate(owned.curve, z) == -evaluate(owned.curve, -z));
  }
  CHECK(evaluate(owned.curve, -9.0F) == 0x1p-33F);
}

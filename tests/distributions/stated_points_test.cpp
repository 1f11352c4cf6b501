#include <cmath>

#include "distributions/shapes.hpp"
#include "scenarios/language/value.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;

namespace {

Distribution read(const std::string& text, Range bounds = {}, const char* unit = "") {
  std::vector<std::string> warnings;
  return Value(text).distribution(Unit::parse(unit), bounds, {}, warnings);
}

const std::vector<Range> kBounds{{}, {1, kInfinity}, {-kInfinity, 6}, {1, 6}};

}  // namespace

TEST_CASE("quantiles() passes through its points, rising smoothly and within the bounds", "[distributions]") {
  const Range bounds = GENERATE(from_range(kBounds));
  const Distribution belief = read("quantiles([50%, 5%, 60%, 95%], [2, 1.5, 4.9, 5])", bounds);
  for (const auto& [level, value] : std::map<double, double>{{0.05, 1.5}, {0.5, 2}, {0.6, 4.9}, {0.95, 5}}) {
    CHECK_THAT(belief.quantile(level), WithinRel(value, 1e-13));
    const double step = 1e-8;
    CHECK_THAT(belief.quantile(level + step) - value, WithinRel(value - belief.quantile(level - step), 1e-3));
  }
  double previous = bounds.low;
  for (int tenths = -60; tenths <= 60; ++tenths) {
    const Tails level = shapes::normal()->tails(tenths / 10.0);
    const double value = belief.quantile(level);
    CAPTURE(tenths);
    CHECK((previous < value && value < bounds.high));
    CHECK_THAT(level.is_lower() ? belief.tails(value).below : belief.tails(value).above,
               WithinRel(std::min(level.below, level.above), 1e-8));
    previous = value;
  }
}

TEST_CASE("quantiles() through two points is the range between them", "[distributions]") {
  const Range bounds = GENERATE(from_range(kBounds));
  for (const double level : {1e-6, 0.3, 0.999}) {
    CHECK_THAT(read("quantiles([10%, 90%], [2, 5])", bounds).quantile(level),
               WithinRel(read("2 to 5 at 80%", bounds).quantile(level), 1e-12));
  }
}

TEST_CASE("The levels of quantiles() are shares, and its values are in the unit", "[distributions]") {
  CHECK_THAT(read("quantiles([5%, 50%], [1, 2]) kW", {}, "W").quantile(0.5), WithinRel(2000, 1e-13));
  CHECK_THAT(read("quantiles([0.05, 0.5], [10%, 20%])", {}, "%").quantile(0.5), WithinRel(20, 1e-13));
  CHECK_THAT(read("quantiles(values=[10, 20], levels=[5%, 50%])", {}, "%").quantile(0.5), WithinRel(20, 1e-13));
}

TEST_CASE("A lognormal by its median or its mean has SciPy's quantiles", "[distributions]") {
  // lognorm(log(1.5), scale=2).ppf(0.9); and that of the lognorm whose mean() is 10 and whose std() is 4.
  CHECK_THAT(read("lognormal(gsd=1.5, median=2)").quantile(0.9), WithinRel(3.362792145687603, 1e-13));
  CHECK_THAT(read("lognormal(mean=10, sd=4)").quantile(0.9), WithinRel(15.212187165315257, 1e-13));
  CHECK_THAT(read("lognormal(median=20%, gsd=1.5)", {}, "%").quantile(0.5), WithinRel(20, 1e-13));
}

TEST_CASE("A belief that makes no distribution is refused", "[distributions]") {
  const auto row = GENERATE(table<std::string, std::string>(
      {{"quantiles([5%, 95%], [1, 2, 3])", "2 levels but 3 values"},
       {"quantiles([50%], [1])", "from 2 to"},
       {"quantiles([5, 95], [1, 2])", "the levels come first"},
       {"quantiles([0%, 95%], [1, 2])", "hard limits"},
       {"quantiles([5%, 95%], [2, 1])", "the 5% point is 2 and the 95% point is 1"},
       {"quantiles([5%, 95%], [-1, 2])", "outside the bounds"},
       {"lognormal(median=2, gsd=0.5)", "above 1"},
       {"lognormal(median=2, sd=1)", "lognormal(median=, gsd=) or lognormal(mean=, sd=)"},
       {"lognormal(mean=10, sd=20%)", "0.2, or 2 as a share"}}));
  CHECK_THAT(refusal([&] { read(std::get<0>(row), {0, kInfinity}); }), mentions(std::get<1>(row)));
}

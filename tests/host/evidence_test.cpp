// Conditioning, against closed forms, on every back end.

#include <cmath>
#include <numbers>

#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

constexpr double kZ95 = 1.6448536269514722;

double density(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi); }
double tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

struct Case {
  std::string name;
  std::string toml;
  double chance;  // that a sample is kept
  double mean;    // these are of y
  double sd;
  double median;
};

std::string with_given(std::string toml, const std::vector<std::string>& statements) {
  for (const std::string& statement : statements) toml += "\n[[given]]\nthat = '" + statement + "'";
  return toml;
}

/// A standard normal above a limit. `median` is SciPy's norm.isf(norm.sf(limit) / 2).
Case truncated(double limit, double median) {
  const double mean = density(limit) / tail(limit);
  return {"a truncation",
          with_given("[inputs]\nx = 'normal(0, 1)'\n[outputs]\ny = 'x'", {"x > " + key_text(limit)}),
          tail(limit),
          mean,
          std::sqrt(1 + limit * mean - mean * mean),
          median};
}

/// The conjugate update of a normal(0.5, 1), or of a lognormal with those parameters.
Case measured(bool in_logarithm, const std::vector<Range>& ranges) {
  double mean = 0.5;
  double variance = 1;
  double chance = 1;
  std::vector<std::string> statements;
  for (Range range : ranges) {
    statements.push_back("x = " + key_text(range.low) + " to " + key_text(range.high));
    if (in_logarithm) range = {std::log(range.low), std::log(range.high)};
    const double noise = std::pow((range.high - range.low) / (2 * kZ95), 2);
    const double gap = (range.low + range.high) / 2 - mean;
    chance *= std::sqrt(noise / (noise + variance)) * std::exp(-gap * gap / (noise + variance) / 2);
    mean += gap * variance / (noise + variance);
    variance *= noise / (noise + variance);
  }
  const std::string prior = in_logarithm ? "lognormal(mu=0.5, sigma=1)" : "normal(0.5, 1)";
  const std::string toml = with_given("[inputs]\nx = '" + prior + "'\n[outputs]\ny = 'x'", statements);
  if (!in_logarithm) return {"a measured normal", toml, chance, mean, std::sqrt(variance), mean};
  const double average = std::exp(mean + variance / 2);
  return {"a measured lognormal", toml, chance, average, average * std::sqrt(std::expm1(variance)), std::exp(mean)};
}

/// For s = y + b, y is 1 + (s - 3) / 5 plus an independent normal of variance 4/5. s is within 0.05 of 4.1, where
/// its density is so nearly level that its skew moves the median by under 1e-9.
Case sum_given() {
  const double sd = std::sqrt(5.0);
  const Range z{1.05 / sd, 1.15 / sd};
  const double chance = tail(z.low) - tail(z.high);
  const double mean = 1 + sd * (density(z.low) - density(z.high)) / chance / 5;
  return {"a sum",
          with_given("[inputs]\na = 'normal(1, 1)'\nb = 'normal(2, 2)'\n[outputs]\ny = 'a'", {"a + b = 4.1"}),
          chance,
          mean,
          std::sqrt(0.8 + 0.01 / 12 / 25),
          mean};
}

/// With a Pearson correlation of 0.5, a measurement of x at 1 with a deviation of 1 gives y a mean of 1/4.
Case correlated() {
  return {"a correlated input",
          with_given("[inputs]\nx = 'normal(0, 1)'\nz = 'normal(0, 1)'\n[outputs]\ny = 'z'\n"
                     "[[correlations]]\nbetween = ['x', 'z']\nrank = 0.48258373953099737",
                     {"x = " + key_text(1 - kZ95) + " to " + key_text(1 + kZ95)}),
          std::exp(-0.25) / std::numbers::sqrt2,
          0.25,
          std::sqrt(0.875),
          0.25};
}

void require_closed_form(const Case& known, Flags flags) {
  flags["sensitivity"] = "none";
  CAPTURE(known.name, known.toml, flags["device"], flags["precision"], flags["sampler"]);
  const Result result = run_toml(known.toml, flags);
  const OutputResult& y = result.outputs["y"];
  const auto kept = static_cast<double>(result.evidence->kept);
  const double expected = known.chance * static_cast<double>(result.evidence->tried);
  CHECK(result.precision == flags["precision"]);
  CHECK_THAT(kept, WithinAbs(expected, 4 * std::sqrt(expected)));
  CHECK_THAT(y.mean, WithinAbs(known.mean, 4.5 * y.mean_error));
  CHECK_THAT(y.median(), WithinAbs(known.median, 4.5 * y.quantile_errors[0.5]));
  CHECK_THAT(y.sd, WithinRel(known.sd, 4 * std::sqrt(2 / kept)));  // the error for a kurtosis of up to 9
  CHECK(y.mean_error < 1.6 * known.sd / std::sqrt(kept));
  if (flags["sampler"] == "random") CHECK_THAT(y.mean_error, WithinRel(y.sd / std::sqrt(kept), 1e-12));
}

}  // namespace

TEST_CASE("Evidence gives the closed forms, on every back end", "[evidence][long]") {
  const std::string device = GENERATE(from_range(devices_under_test()));
  const std::string precision = GENERATE("double", "single");
  const std::string sampler = GENERATE("random", "sobol");
  for (const Case& known :
       {truncated(1, 1.4096087092934546), measured(false, {{-0.5, 2}}), measured(false, {{-0.5, 2}, {-1, 1}}),
        measured(true, {{1, 3}}), measured(true, {{1, 3}, {2, 5}}), sum_given(), correlated()})
    require_closed_form(known,
                        {{"device", device}, {"precision", precision}, {"sampler", sampler}, {"samples", "100k"}});
}

TEST_CASE("Evidence with a chance of 1e-5 gives its closed form", "[reference]") {
  const std::string device = GENERATE(from_range(devices_under_test()));
  const std::string precision = GENERATE("double", "single");
  const std::string sampler = GENERATE("random", "sobol");
  require_closed_form(truncated(4.264890793922825, 4.417173413469023),
                      {{"device", device}, {"precision", precision}, {"sampler", sampler}, {"samples", "1e8"}});
}

TEST_CASE("Drawn on the host or the device, evidence keeps the CPU's samples", "[backends]") {
  const std::string toml =
      with_given("[inputs]\na = '1 to 3'\nb = 'normal(2, 1)'\nc = 'bernoulli(0.3)'\n[outputs]\ny = 'a * b + c'",
                 {"a * b = 3 to 5", "b < 3"});
  Flags flags{{"samples", "30k"}, {"keep", "100"}, {"sampler", GENERATE("random", "sobol")}};
  const Result expected = run_toml(toml, flags);
  flags["device"] = devices_under_test().back();
  flags["draw_on"] = GENERATE("device", "host");
  const Result found = run_toml(toml, flags);
  CHECK(found.evidence->kept == expected.evidence->kept);
  CHECK(found.kept["y"] == expected.kept["y"]);
  CHECK_THAT(found.outputs["y"].mean, WithinRel(expected.outputs["y"].mean, 1e-12));
  CHECK_THAT(found.inputs["a"].given->median, WithinRel(expected.inputs["a"].given->median, 1e-9));
}

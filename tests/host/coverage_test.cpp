// How often 95% error bars hold the truth. GIVEORTAKE_SEEDS=1000 runs the long form, and prints each share.

#include <cmath>
#include <iostream>
#include <numbers>

#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

// log(product) is normal with variance 0.25. With a Pearson correlation of 0.5, sum has variance 4.
constexpr const char* kGaussian = R"toml([inputs]
a = "normal(0, 1)"
b = "normal(0, 1)"
c = "normal(0, 1)"
[outputs]
sum = "a + b + c"
product = "exp((a + b + c) / 4)"
[[correlations]]
between = ["a", "b"]
rank = 0.48258373953099737
)toml";

using Hits = std::map<std::string, int>;

void score(Hits& hits, const std::string& name, const Index& index, double truth) {
  hits[name] += index.low <= truth && truth <= index.high ? 1 : 0;
}

Index bar(double value, double error) { return {value, value - 1.96 * error, value + 1.96 * error}; }

void score_gaussian(Hits& hits, const Result& result) {
  const OutputResult& product = result.outputs["product"];
  score(hits, "lognormal mean", bar(product.mean, product.mean_error), std::exp(0.125));
  for (const auto& [level, z] :
       std::map<double, double>{{0.001, -3.090232306}, {0.05, -1.644853627}, {0.5, 0}, {0.99, 2.326347874}}) {
    score(hits, "lognormal quantile " + key_text(level),
          bar(product.quantiles[level], product.quantile_errors[level]), std::exp(z / 2));
  }
  const Sensitivity& sum = *result.outputs["sum"].sensitivity;
  score(hits, "correlated first a+b", sum.first["a+b"], 0.75);
  score(hits, "correlated Shapley a", sum.shapley["a"], 0.375);
  score(hits, "correlated Shapley c", sum.shapley["c"], 0.25);
}

void score_ishigami(Hits& hits, const Result& result) {
  const double quartic = 0.1 * std::pow(std::numbers::pi, 4);
  const double first = std::pow(1 + quartic / 5, 2) / 2;
  const double pair = 8 * quartic * quartic / 225;
  const double variance = first + 49.0 / 8 + pair;
  const OutputResult& y = result.outputs["y"];
  score(hits, "Ishigami mean", bar(y.mean, y.mean_error), 3.5);
  score(hits, "Ishigami median", bar(y.quantiles[0.5], y.quantile_errors[0.5]), 3.5);
  score(hits, "Ishigami first x1", y.sensitivity->first["x1"], first / variance);
  score(hits, "Ishigami first x2", y.sensitivity->first["x2"], 49.0 / 8 / variance);
  score(hits, "Ishigami total x1", y.sensitivity->total["x1"], (first + pair) / variance);
  score(hits, "Ishigami total x3", y.sensitivity->total["x3"], pair / variance);
  score(hits, "Ishigami pair x1,x3", y.sensitivity->second[NamePair("x1", "x3")], pair / variance);
  score(hits, "Ishigami Shapley x1", y.sensitivity->shapley["x1"], (first + pair / 2) / variance);
  score(hits, "Ishigami Shapley x3", y.sensitivity->shapley["x3"], pair / 2 / variance);
}

// The measurement of a + b is at 1, with a variance of 1. Given it, a and b each have a mean of 1/3 and a variance
// of 2/3, and their covariance is -1/3. c is a half-normal.
constexpr const char* kConditioned = R"toml([inputs]
a = "normal(0, 1)"
b = "normal(0, 1)"
c = "normal(0, 1)"
d = "normal(0, 1)"
[outputs]
sum = "a + d"
growth = "exp(a / 2)"
cut = "c"
positive = "a > 1 / 3"
[[given]]
that = "a + b = -0.6448536269514722 to 2.6448536269514722"
[[given]]
that = "c > 0"
)toml";

void score_conditioned(Hits& hits, const Result& result) {
  const auto mean = [&](const char* name) {
    return bar(result.outputs[name].mean, result.outputs[name].mean_error);
  };
  score(hits, "lognormal mean", mean("growth"), std::exp(1.0 / 6 + 1.0 / 12));
  score(hits, "truncated mean", mean("cut"), std::sqrt(2 / std::numbers::pi));
  score(hits, "chance", mean("positive"), 0.5);
  const auto quantile = [&](const char* name, double level) {
    return bar(result.outputs[name].quantiles[level], result.outputs[name].quantile_errors[level]);
  };
  for (const auto& [level, z] : std::map<double, double>{{0.05, -1.644853627}, {0.5, 0}, {0.99, 2.326347874}})
    score(hits, "lognormal quantile " + key_text(level), quantile("growth", level),
          std::exp(1.0 / 6 + z / std::sqrt(6)));
  score(hits, "truncated quantile 0.05", quantile("cut", 0.05), 0.06270677794);
  score(hits, "truncated quantile 0.95", quantile("cut", 0.95), 1.959963985);
  const Named<Index>& first = result.outputs["sum"].sensitivity->first;
  score(hits, "first a", first["a"], 0.4);
  score(hits, "first b", first["b"], 0.1);
  score(hits, "first c", first["c"], 0);
  score(hits, "first d", first["d"], 0.6);
}

/// Scores each seed in turn, and requires each share to be near 95%.
void require_coverage(Flags flags, const std::function<void(Hits&, const Flags&)>& score_seed) {
  const char* asked = std::getenv("GIVEORTAKE_SEEDS");
  const int seeds = asked != nullptr ? std::stoi(asked) : 200;
  const bool long_form = seeds >= 1000;
  Hits hits;
  for (int seed = 1; seed <= seeds; ++seed) {
    flags["seed"] = std::to_string(seed);
    score_seed(hits, flags);
  }
  for (const auto& [name, count] : hits) {
    const double share = static_cast<double>(count) / seeds;
    if (long_form) std::cout << flags["sampler"] << ", " << name << ": " << share << '\n';
    CAPTURE(flags["sampler"], name);
    CHECK(share >= (long_form ? 0.91 : 0.88));
    CHECK(share <= (long_form ? 0.99 : 0.995));
  }
}

}  // namespace

TEST_CASE("95% error bars cover the truth about 95% of the time", "[statistics]") {
  require_coverage({{"sampler", GENERATE("random", "sobol")},
                    {"samples", "100k"},
                    {"sensitivity", "pairs,shapley"},
                    {"sensitivity_samples", "8192"}},
                   [](Hits& hits, const Flags& flags) {
                     score_gaussian(hits, run_toml(kGaussian, flags));
                     score_ishigami(hits, run_toml(kIshigami, flags));
                   });
}

TEST_CASE("Under evidence, 95% error bars cover the truth as often", "[statistics]") {
  require_coverage({{"sampler", GENERATE("random", "sobol")}, {"samples", "60k"}, {"sensitivity_samples", "8192"}},
                   [](Hits& hits, const Flags& flags) { score_conditioned(hits, run_toml(kConditioned, flags)); });
}

TEST_CASE("Error bars hold where evidence keeps only a few hundred samples", "[statistics]") {
  // Of a standard normal above its 99.9% point, from SciPy's truncnorm.
  const std::string toml =
      "[inputs]\nx = 'normal(0, 1)'\n[outputs]\ny = 'x'\n[[given]]\nthat = 'x > 3.090232306167813'";
  require_coverage(
      {{"sampler", "random"}, {"samples", "500k"}, {"sensitivity", "none"}}, [&](Hits& hits, const Flags& flags) {
        const OutputResult y = run_toml(toml, flags).outputs["y"];
        score(hits, "rare mean", bar(y.mean, y.mean_error), 3.3670900770639904);
        score(hits, "rare median", bar(y.median(), y.quantile_errors[0.5]), 3.2905267314918945);
        score(hits, "rare quantile 0.9", bar(y.quantiles[0.9], y.quantile_errors[0.9]), 3.7190164854556804);
      });
}

TEST_CASE("Sobol points cut the error of a smooth model's means at least 80 times", "[statistics]") {
  const std::string toml = "extends = 'benchmarks/workloads/headline.toml'";
  const Result random = run_toml(toml, {{"samples", "1e6"}, {"sensitivity", "none"}});
  const Result sobol = run_toml(toml, {{"samples", "1e6"}, {"sensitivity", "none"}, {"sampler", "sobol"}});
  for (const auto& [name, output] : random.outputs) {
    CAPTURE(name);
    CHECK(output.mean_error / sobol.outputs[name].mean_error >= 80);
  }
}

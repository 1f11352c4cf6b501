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

}  // namespace

TEST_CASE("95% error bars cover the truth about 95% of the time", "[statistics]") {
  const char* asked = std::getenv("GIVEORTAKE_SEEDS");
  const int seeds = asked != nullptr ? std::stoi(asked) : 200;
  const bool long_form = seeds >= 1000;
  Flags flags{{"sampler", GENERATE("random", "sobol")},
              {"samples", "100k"},
              {"sensitivity", "pairs,shapley"},
              {"sensitivity_samples", "8192"}};
  Hits hits;
  for (int seed = 1; seed <= seeds; ++seed) {
    flags["seed"] = std::to_string(seed);
    score_gaussian(hits, run_toml(kGaussian, flags));
    score_ishigami(hits, run_toml(kIshigami, flags));
  }
  for (const auto& [name, count] : hits) {
    const double share = static_cast<double>(count) / seeds;
    if (long_form) std::cout << flags["sampler"] << ", " << name << ": " << share << '\n';
    CAPTURE(flags["sampler"], name);
    CHECK(share >= (long_form ? 0.91 : 0.88));
    CHECK(share <= (long_form ? 0.99 : 0.995));
  }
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

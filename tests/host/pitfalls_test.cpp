// Mistakes that users of similar tools have reported. Each expected value is a closed form.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

OutputResult drawn(const std::string& value, Flags flags = {}) {
  flags.merge(Flags{{"sensitivity", "none"}, {"samples", "1M"}, {"sampler", "sobol"}});
  return run_toml("[inputs]\nx = '" + value + "'\n[outputs]\ny = 'x'", flags).outputs["y"];
}

std::string lognormals_with(const std::string& correlation) {
  return "[inputs]\na = 'lognormal(mu=0, sigma=1)'\nb = 'lognormal(mu=0, sigma=5)'\n[outputs]\ny = 'log(a) * "
         "log(b) / 5'\n[[correlations]]\nbetween = ['a', 'b']\n" +
         correlation;
}

}  // namespace

TEST_CASE("Truncation limits are in the input's own unit, and nothing piles up at them", "[host]") {
  const OutputResult y = drawn("truncate(normal(2, 1), 1, 5)");
  CHECK_THAT(y.mean, WithinAbs(2.282786, 1e-5));
  CHECK_THAT(y.sd, WithinAbs(0.784947, 1e-5));
  CHECK_THAT(y.quantiles[0.5], WithinAbs(2.198448, 1e-4));
  CHECK((y.min >= 1 && y.quantiles[0.001] > 1.003 && y.max > 4.99 && y.max <= 5));
}

TEST_CASE("Parameters are checked, legal at their edges, and named where tools disagree", "[host]") {
  for (const char* value : {"loguniform(-1, 10)", "loguniform(10, 1)", "lognormal(100, 1)"})
    CHECK_THAT(refusal([&] { drawn(value); }), mentions("input 'x'"));
  CHECK_THAT(drawn("loguniform(1, 10)").mean, WithinAbs(9 / std::numbers::ln10, 1e-4));
  CHECK_THAT(drawn("triangular(0, 0, 1)").quantiles[0.5], WithinAbs(1 - std::sqrt(0.5), 1e-4));
  const OutputResult y = drawn("lognormal(mu=4.605120, sigma=0.00999975)");
  CHECK_THAT(y.mean, WithinAbs(100, 1e-4));
  CHECK_THAT(y.sd, WithinAbs(1, 1e-3));
}

TEST_CASE("The first Sobol points are finite, and none is dropped", "[host]") {
  const OutputResult y = drawn("normal(10, 2)", {{"samples", "1024"}});
  CHECK(y.invalid == 0);
  CHECK_THAT(y.mean, WithinAbs(10, 2 / std::sqrt(1024)));
}

TEST_CASE("A quantile's error bar does not collapse at some sample counts", "[statistics]") {
  const char* samples = GENERATE("974", "975");
  constexpr int kSeeds = 300;
  int covered = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    const OutputResult y =
        drawn("uniform(0, 1)", {{"samples", samples}, {"seed", std::to_string(seed)}, {"sampler", "random"}});
    covered += std::abs(y.quantiles[0.95] - 0.95) <= 1.644854 * y.quantile_errors[0.95] ? 1 : 0;
  }
  CHECK_THAT(static_cast<double>(covered), WithinAbs(0.9 * kSeeds, 3 * std::sqrt(kSeeds * 0.9 * 0.1)));
}

TEST_CASE("A correlation is a rank, and never taken for Pearson's", "[host]") {
  const OutputResult product = run_toml(lognormals_with("rank = 0.5"), {{"sensitivity", "none"}}).outputs["y"];
  CHECK_THAT(product.mean, WithinAbs(2 * std::sin(std::numbers::pi / 12), 4 * product.mean_error));
  CHECK_THAT(refusal([] { model_of(lognormals_with("pearson = 0.5")); }), mentions("rank"));
}

TEST_CASE("The PUE reaches both power and energy, and a carbon-free share only the market figure", "[catalogue]") {
  const Result run = run_bundled(
      "training", {.set = {"gpus=1000", "gpu_hours=10k", "gpu_power=700", "utilization=1", "server_overhead=1",
                           "pue=1.5", "intensity=445", "market_intensity=445 * 8%"}});
  CHECK_THAT(run.outputs["cluster_power"].mean, WithinRel(1.05, 1e-14));
  CHECK_THAT(run.outputs["energy"].mean, WithinRel(10.5, 1e-14));
  CHECK_THAT(run.outputs["emissions"].mean, WithinRel(10.5 * 0.445, 1e-14));
  CHECK_THAT(run.outputs["market_emissions"].mean, WithinRel(10.5 * 0.0356, 1e-14));
  CHECK_THAT(run.outputs["market_emissions"].label, !mentions("local grid"));
}

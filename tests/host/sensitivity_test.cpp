#include "host/engine/sensitivity.hpp"

#include <cmath>

#include "base/text.hpp"
#include "host/views/text/render.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

/// Within 2.5 half-widths of the 95% interval, which is about five standard errors, and that interval is narrow.
void check_index(const Index& index, double truth) {
  CHECK_THAT(index.value, WithinAbs(truth, 1.25 * (index.high - index.low) + 1e-6));
  CHECK(index.high - index.low < 0.05);
}

/// y = x0 * x1 + x2 + ..., each standard normal, with more TOML after.
std::string many_inputs(std::size_t count, const std::string& more = "") {
  std::string inputs = "[inputs]\n";
  std::string formula = "x0 * x1";
  for (std::size_t i = 0; i < count; ++i) {
    inputs += "x" + std::to_string(i) + " = 'normal(0, 1)'\n";
    if (i > 1) formula += " + x" + std::to_string(i) + (i > 2 ? " / 8" : "");
  }
  return inputs + "[outputs]\ny = '" + formula + "'\n" + more;
}

}  // namespace

TEST_CASE("A huge mean leaves the indices and their intervals alone", "[host]") {
  const Result result = run_toml(
      "[inputs]\na = 'uniform(0, 1)'\nb = 'uniform(0, 1)'\n[outputs]\nnear = 'a + 2 * b'\nfar = '1e9 + a + 2 * b'");
  const Index& near = result.outputs["near"].sensitivity->first["a"];
  const Index& far = result.outputs["far"].sensitivity->first["a"];
  check_index(far, 0.2);
  check_index(result.outputs["far"].sensitivity->total["b"], 0.8);
  CHECK_THAT(far.high - far.low, WithinRel(near.high - near.low, 1e-4));
  CHECK_THAT(result.outputs["far"].sd, WithinRel(std::sqrt(5.0 / 12), 0.002));
}

TEST_CASE("An index that cannot be told from zero says so, and is not clipped", "[host]") {
  int negative = 0;
  for (int seed = 1; seed <= 10; ++seed) {
    const Result result =
        run_toml(kIshigami, {{"samples", "1000"}, {"sensitivity_samples", "1024"}, {"seed", std::to_string(seed)}});
    const Index& index = result.outputs["y"].sensitivity->first["x3"];
    negative += index.value < 0 ? 1 : 0;
    if (index.could_be_zero()) CHECK_THAT(render_result(result), mentions("cannot be told from zero"));
  }
  CHECK(negative > 0);
}

TEST_CASE("Correlated inputs are one group for Sobol, and get Shapley effects by default", "[host]") {
  // The rank gives a Pearson correlation of 0.5, so the variance is 4.
  const Result result = run_toml(R"toml([inputs]
a = "normal(0, 1)"
b = "normal(0, 1)"
c = "normal(0, 1)"
[outputs]
y = "a + b + c"
[[correlations]]
between = ["a", "b"]
rank = 0.482584
)toml");
  const Sensitivity& found = *result.outputs["y"].sensitivity;
  CHECK_THAT(result.outputs["y"].sd, WithinRel(2.0, 0.002));
  CHECK(found.first.find("a") == nullptr);
  check_index(found.first["a+b"], 0.75);
  check_index(found.shapley["a"], 0.375);
  check_index(found.shapley["c"], 0.25);
  CHECK_THAT(replaced(render_result(result), "\n", " "), mentions("as one group: a+b"));
  CHECK_THAT(replaced(render_methods(result), "\n", " "),
             mentions("Gaussian copula") && mentions("Shapley effects"));
}

TEST_CASE("On the log scale, a product's indices are shares of the log variances", "[host]") {
  const Result result = run_toml(
      "[inputs]\na = 'lognormal(mu=0, sigma=1)'\nb = 'lognormal(mu=0, sigma=2)'\n[outputs]\ny = 'a * b'\nsigned = "
      "'log(a)'",
      {{"scale", "log"}});
  check_index(result.outputs["y"].sensitivity->first["a"], 0.2);
  CHECK(result.outputs["signed"].sensitivity->scale == "linear");
}

TEST_CASE("Pairs and Shapley effects work at their limit, and are refused past it", "[host][long]") {
  const Flags flags{{"sensitivity", "pairs,shapley"}, {"samples", "10k"}};
  const Result result = run_toml(many_inputs(kMostInputsForInteractions), flags);
  const double variance = 2 + (kMostInputsForInteractions - 3) / 64.0;
  check_index(result.outputs["y"].sensitivity->second[NamePair("x0", "x1")], 1 / variance);
  check_index(result.outputs["y"].sensitivity->second[NamePair("x0", "x2")], 0);
  check_index(result.outputs["y"].sensitivity->shapley["x0"], 0.5 / variance);
  CHECK_THAT(refusal([&] { run_toml(many_inputs(kMostInputsForInteractions + 1), flags); }),
             mentions("limited to 128"));

  const Result by_default =
      run_toml(many_inputs(kMostInputsForInteractions + 1, "[[correlations]]\nbetween = ['x2', 'x3']\nrank = 0.1"),
               {{"samples", "10k"}});
  CHECK_THAT(listed(by_default.warnings), mentions("Shapley effects are left out"));
}

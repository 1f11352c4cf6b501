#include <set>

#include "base/text.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

Result run_formula(const std::string& formula, const std::string& chance, const Flags& flags) {
  return run_toml(
      "[inputs]\nx = 'normal(0, 1)'\nnone = 0\nf = 'bernoulli(" + chance + ")'\n[outputs]\ny = '" + formula + "'",
      flags);
}

}  // namespace

TEST_CASE("Indices that missed a rare event say so", "[host]") {
  // The event carries 1000^2 * 2e-5 = 20 of a variance of 21, and at this seed the indices' samples lack it.
  for (const char* kind : {"sobol", "shapley"})
    CHECK_THAT(listed(run_formula("x + 1000 * f", "2e-5", {{"seed", "22"}, {"sensitivity", kind}}).warnings),
               mentions("variances disagree"));
  CHECK_THAT(listed(run_formula("exp(0.01 * x + 10 * f)", "2e-5", {{"seed", "22"}, {"scale", "log"}}).warnings),
             mentions("variances disagree"));
  CHECK_THAT(listed(run_formula("x + 1e6 * f", "1e-10", {{"samples", "100k"}}).warnings),
             mentions("where 'f' is 1") && mentions("never drawn"));
}

TEST_CASE("Ordinary indices get no such warning", "[host]") {
  for (int seed = 1; seed <= 40; ++seed) {
    const Flags flags{{"seed", std::to_string(seed)},
                      {"samples", seed % 4 == 0 ? "200" : "50k"},
                      {"sensitivity_samples", "4k"},
                      {"sampler", seed % 3 == 0 ? "sobol" : "random"},
                      {"scale", seed % 5 == 0 ? "log" : "linear"}};
    CHECK_THAT(listed(run_formula("exp(x / 2) + f", "0.1", flags).warnings), !mentions("rare event"));
  }
}

TEST_CASE("An output that never varied, though it could, is not called certain", "[host]") {
  const auto row = GENERATE(table<std::string, bool>({{"1e12 * f", true},
                                                      {"x > 7", true},
                                                      {"max(0, x - 9)", true},
                                                      {"x - x", false},
                                                      {"none * f", false},
                                                      {"if(none, f, 2)", false}}));
  const auto& [formula, may_vary] = row;
  CAPTURE(formula);
  const Result result = run_formula(formula, "1e-9", {{"tolerance", "1%"}});
  REQUIRE(result.outputs["y"].constant);
  CHECK(result.outputs["y"].may_vary == may_vary);
  CHECK((listed(result.warnings).find("never varied in 65,536 samples") != std::string::npos) == may_vary);
  CHECK((result.sentence.find("never varied") != std::string::npos) == may_vary);
}

TEST_CASE("Two outputs never read alike", "[host]") {
  const Result twins = run_toml(
      "[outputs]\na = {formula = '1', label = 'Cost'}\nb = {formula = '2', label = 'Cost'}", {{"samples", "10"}});
  CHECK(twins.label_of("a") == "Cost, a");
  CHECK_THAT(twins.sentence, mentions("cost (a)"));

  const Result set = run_bundled("llama-3.1-405b", {.set = {"emissions=8930"}});
  std::set<std::string> labels{set.inputs["emissions"].label};
  for (const auto& [name, output] : set.outputs) CHECK(labels.insert(output.label).second);
}

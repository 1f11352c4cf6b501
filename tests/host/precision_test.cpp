#include <cmath>
#include <numbers>

#include "base/records/json.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

std::string scenario(const std::string& x, const std::string& formula) {
  return "[inputs]\nx = '" + x + "'\nz = '2 to 3'\n[outputs]\nharmless = 'z'\ny = '" + formula + "'\n";
}

Flags in(const std::string& precision, Flags flags = {}) {
  flags.insert({{"precision", precision}, {"samples", "100k"}, {"sensitivity", "none"}});
  return flags;
}

}  // namespace

TEST_CASE("Single precision is refused by name where it is not safe, and auto takes double", "[host]") {
  struct Case {
    std::string x, formula, culprit, cause;
  };
  const Case example = GENERATE(values<Case>({
      {"2e25 to 4e25", "sqrt(x^2)", "test.toml:6: single precision is not safe here: '^' in the formula of 'y'",
       "overflows"},
      {"2e25 to 4e25", "z + 1e30 / x^2 * 1e21", "'^' in the formula of 'y'", "overflows"},  // inf, and then 0
      {"1e40 to 2e40", "x / 1e30", "test.toml:2: single precision is not safe here: input 'x'", "overflows"},
      {"normal(0, 13)", "log(1 + exp(1.2 * x))", "'exp' in the formula of 'y'",
       "overflows"},  // past 5.7 deviations
      {"2e25 to 4e25", "(1 / x) * (1 / x)", "'*' in the formula of 'y'", "underflows"},
      {"5e-8 to 2e-7", "1 - (1 - x)^1000", "'-' in the formula of 'y'", "cancellation"},
      {"1 to 2", "(x + 1e4) - 1e4", "'+' in the formula of 'y'", "cancellation"},
      {"normal(1e6, 1)", "x", "input 'x'", "varies too little"},
      {"uniform(0, 1)", "-log(1 - x)", "in the formula of 'y'", "loses its digits"},
      {"pareto(scale=1, shape=1.2)", "x", "output 'y'", "heavy tail"},
      {"normal(0, 1)", "z + 1e-9 * exp(5 * x)", "output 'y' has a heavy tail, mostly from 'x'", "rarer than"},
      {"normal(5, 1)", "z / x", "'/' in the formula of 'y'", "passes through 0"},
      {"normal(1e4, 1)", "z + (x > 1e4)", "'>' in the formula of 'y'", "jump"},
      {"discrete([1, 2, 3], [1, 1, 1])", "x / 10", "output 'y'", "is sometimes exactly 0.1"},
      {"discrete([1, 2, 3], [1, 1, 1])", "floor(log10(10^x))", "in the formula of 'y'", "jump"},
      // Trouble that only shows in one sample of 20,000.
      {"uniform(0, 1)", "z + if(abs(x - 0.6) < 2e-5, 1e3 * ((1e9 + z) - 1e9), 0)", "'-' in the formula of 'y'",
       "cancellation"},
      {"discrete([0, 1, 2], [0.7, 5e-5, 0.3])", "z + x * (2 - x) * (1e30 / (1e20 * z)^2 * 1e13)",
       "'^' in the formula", "overflows"},
      {"discrete([0, 0.1, 0.5], [0.7, 5e-5, 0.3])", "z + 1e3 * (x * 3 == 0.3)", "'==' in the formula",
       "hardly ever"},
      {"uniform(2, 3)", "z + 1e7 * (x == z)", "'==' in the formula", "hardly ever"},
      {"uniform(0, 1)", "z + 1e8 * exp(-((x - 0.6) / 1e-8)^2)", "'exp' in the formula", "hardly ever"},
      {"discrete([0, 1, 2], [0.7, 1e-9, 0.3])", "z + x", "input 'x'", "so rare"},
      {"normal(1, 1)", "sqrt(x)", "output 'y'", "not always finite"},
  }));
  CAPTURE(example.x, example.formula);
  const std::string toml = scenario(example.x, example.formula);
  CHECK_THAT(refusal([&] { run_toml(toml, in("single")); }),
             mentions(example.culprit) && mentions(example.cause) && mentions("--precision double"));
  CHECK(to_json(run_toml(toml, in("auto"))) == to_json(run_toml(toml, in("double"))));
}

TEST_CASE("Single precision is allowed where it is safe, and gets the known answer", "[host]") {
  struct Case {
    std::string x, formula;
    double mean;
  };
  const Case example = GENERATE(values<Case>({
      {"lognormal(mu=58, sigma=0.5)", "x", std::exp(58.125)},  // its square overflows, but is never formed
      {"lognormal(mu=-58, sigma=0.5)", "x", std::exp(-57.875)},
      {"normal(0, 1)", "if(x > 0, sqrt(x)^2, 0)", 1 / std::sqrt(2 * std::numbers::pi)},  // NaN only where not taken
      {"normal(0, 1)", "exp(-100 * x^2) + x", 1 / std::sqrt(201.0)},  // it underflows, and no matter
      {"poisson(3)", "x * 2", 6},
      {"uniform(0, 1)", "x < 0.25", 0.25},
  }));
  CAPTURE(example.x, example.formula);
  const Result result = run_toml(scenario(example.x, example.formula), in("auto"));
  CHECK(result.precision == "single");
  CHECK_THAT(result.outputs["y"].mean, WithinAbs(example.mean, 5 * result.outputs["y"].mean_error));
}

TEST_CASE("A constant keeps every digit in single precision", "[host]") {
  const Result result = run_toml(scenario("3.1e25", "x^2"), in("single", {{"keep", "10"}}));
  CHECK(result.outputs["y"].mean == 3.1e25 * 3.1e25);
  CHECK(result.outputs["y"].quantiles[0.05] == 3.1e25 * 3.1e25);
  CHECK(result.kept["y"][9] == 3.1e25 * 3.1e25);
}

TEST_CASE("A scenario with nothing to draw runs in single precision on every back end", "[host]") {
  const Flags flags =
      in("single", {{"device", GENERATE(from_range(devices_under_test()))}, {"samples", "10"}, {"keep", "5"}});
  CHECK(run_toml("[inputs]\nx = 0.1\n[outputs]\ny = 'x'\n", flags).outputs["y"].max == 0.1);
  CHECK_THAT(refusal([&] { run_toml("[inputs]\nx = 0\n[outputs]\ny = '1 / x'\n", flags); }),
             mentions("not always finite"));
}

TEST_CASE("The more samples, the less rounding is allowed, and the count offered is accepted", "[host]") {
  const std::string toml = scenario("normal(300, 1)", "x");
  const std::string message = refusal([&] { run_toml(toml, in("single", {{"samples", "1e12"}})); });
  const std::string offer = "safe with --samples up to ";
  REQUIRE_THAT(message, mentions(offer));
  const std::string count = message.substr(message.find(offer) + offer.size());
  // Floats near 300 are 3e-5 apart. Half of that is a tenth of the median's error, 1.25 / sqrt(n), at 7e7.
  CHECK((1e6 < std::stod(count) && std::stod(count) < 7e7));
  CHECK(run_toml(toml, in("single", {{"samples", count}, {"tolerance", "1%"}})).precision == "single");
}

TEST_CASE("On the same Sobol points, single moves no mean or index by a tenth of its error", "[host]") {
  Request request = request_for("", {{"sampler", "sobol"}, {"samples", "262144"}, {"sensitivity_samples", "8192"}});
  request.scenario = Resolver().scenario(GENERATE("deepseek-v3", "llama-3.1-405b"));
  request.changes.set = {"price=2"};  // an output of one input is too accurate for single
  const Result exact = run_request(request);
  request.give("precision", "single");
  const Result single = run_request(request);
  CHECK(single.outputs["energy"].mean != exact.outputs["energy"].mean);
  for (const auto& [name, output] : exact.outputs) {
    CAPTURE(name);
    CHECK_THAT(single.outputs[name].mean, WithinAbs(output.mean, output.mean_error / 10));
    if (!output.sensitivity) continue;
    for (const auto list : {&Sensitivity::first, &Sensitivity::total}) {
      for (const auto& [input, index] : *output.sensitivity.*list)
        CHECK_THAT((*single.outputs[name].sensitivity.*list)[input].value,
                   WithinAbs(index.value, (index.high - index.low) / 40));
    }
  }
}

TEST_CASE("A run that proves unsafe only once it has finished is refused, or run again", "[host]") {
  SECTION("its error is far below the plan") {
    const Flags flags{{"sampler", "sobol"}, {"samples", "32768"}};
    const std::string smooth = "[inputs]\nx = 'uniform(1, 2)'\n[outputs]\ny = 'x * 0.3'\n";
    CHECK_THAT(refusal([&] { run_toml(smooth, in("single", flags)); }), mentions("has a mean so well sampled"));
    CHECK(to_json(run_toml(smooth, in("auto", flags))) == to_json(run_toml(smooth, in("double", flags))));
  }
  SECTION("a few samples are not finite") {
    const std::string toml = scenario("uniform(0, 1)", "sqrt(abs(x - 0.6) - 1e-5)");
    CHECK_THAT(refusal([&] { run_toml(toml, in("single", {{"samples", "1M"}})); }), mentions("was not finite in"));
    const Result result = run_toml(toml, in("auto", {{"samples", "1M"}}));
    CHECK(result.precision == "double");
    CHECK(result.outputs["y"].invalid > 0);
  }
}

TEST_CASE("Every row of the user's draws is checked", "[host]") {
  const auto in_single = [](const std::string& second_row) {
    std::string table = "a,b\n";
    for (int row = 0; row < 20'000; ++row)
      table += row == 1 ? second_row : std::to_string(1 + row / 8191.0) + ",0\n";
    const Scratch scratch;
    Request request =
        request_for("[inputs]\na = 0\nb = 0\n[outputs]\ny = 'a - b'\n", in("single", {{"samples", "20k"}}));
    request.draws = scratch.write("draws.csv", table);
    return refusal([&] { run_request(request); });
  };
  CHECK(in_single("5,3\n") == "not refused");
  CHECK_THAT(in_single("1000000005000,1e12\n"), mentions("'-' in the formula of 'y'") && mentions("cancellation"));
  CHECK_THAT(in_single("1e60,0\n"), mentions("input 'a' overflows"));
}

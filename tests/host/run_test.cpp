#include <cmath>

#include "base/records/json.hpp"
#include "base/text.hpp"
#include "host/views/text/render.hpp"
#include "host/views/wording/format.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

std::string of_x(const std::string& value, const std::string& formula = "x") {
  return "[inputs]\nx = '" + value + "'\n[outputs]\ny = '" + formula + "'";
}

std::string warnings_of(const std::string& toml, const Flags& flags = {}) {
  return listed(run_toml(toml, flags).warnings);
}

}  // namespace

TEST_CASE("The headline runs reproduce their published figures", "[host]") {
  CHECK(run_toml("extends = 'deepseek-v3'", {{"samples", "1000"}}).outputs["cost"].as_published == 5'576'000);
  CHECK_THAT(run_toml("extends = 'llama-3.1-405b'", {{"samples", "1000"}}).outputs["emissions"].as_published,
             WithinRel(8930.0, 0.001));
}

TEST_CASE("With every assumption pinned, every sample is plain arithmetic", "[host]") {
  const Result result =
      run_request(request_for("extends = 'llama-3.1-405b'", {{"samples", "10k"}},
                              {{}, {"price=2", "utilization=1", "server_overhead=1", "pue=1.1", "intensity=400"}}));
  const std::map<std::string, double> expected{{"cost", 30.84e6 * 2},
                                               {"energy", 30.84 * 700 * 1.1},
                                               {"emissions", 30.84 * 700 * 1.1 * 0.4},
                                               {"cluster_power", 16384 * 700e-6 * 1.1}};
  for (const auto& [name, value] : expected) {
    CHECK_THAT(result.outputs[name].min, WithinRel(value, 1e-14));
    CHECK(result.outputs[name].max == result.outputs[name].min);
    CHECK(!result.outputs[name].sensitivity);
  }
  CHECK_THAT(render_result(result),
             mentions("A what-if") && mentions("$61.68M") && mentions("23,747 MWh") && mentions("9,499 t"));
}

TEST_CASE("One seed gives identical figures on any number of threads", "[host]") {
  Flags flags{{"samples", "1000003"}, {"threads", "1"}, {"sampler", GENERATE("random", "sobol")}};
  const std::string expected = to_json(run_toml("extends = 'deepseek-v3'", flags));
  for (const char* threads : {"2", "7"}) {
    flags["threads"] = threads;
    CHECK(to_json(run_toml("extends = 'deepseek-v3'", flags)) == expected);
  }
  flags["seed"] = "2";
  CHECK(run_toml("extends = 'deepseek-v3'", flags).outputs["cost"].mean !=
        from_json<Result>(expected).outputs["cost"].mean);
}

TEST_CASE("Changing one input leaves the others' draws alone", "[host]") {
  const Flags flags{{"samples", "100"}, {"keep", "100"}};
  CHECK(run_request(request_for("extends = 'deepseek-v3'", flags, {{}, {"intensity=50"}})).kept["price"] ==
        run_toml("extends = 'deepseek-v3'", flags).kept["price"]);
}

TEST_CASE("An input is drawn once, however often it is named", "[host]") {
  CHECK(run_toml(of_x("normal(0, 1)", "x * x")).outputs["y"].min >= 0);
  const OutputResult difference = run_toml(of_x("normal(0, 1)", "x - x")).outputs["y"];
  CHECK((difference.min == 0 && difference.max == 0));
}

TEST_CASE("The interval follows its level", "[host]") {
  for (const auto& [level, score] : std::map<std::string, double>{{"90%", 1.644854}, {"95%", 1.959964}}) {
    CHECK_THAT(run_toml(of_x("normal(0, 1)"), {{"interval", level}}).outputs["y"].interval.high,
               WithinAbs(score, 0.007));
  }
}

TEST_CASE("Samples that are not finite are counted and traced, and get no indices", "[host]") {
  const Result result =
      run_toml("[inputs]\na = 'uniform(0, 1)'\nb = 'uniform(0, 1)'\n[outputs]\ny = 'sqrt(a - b)'");
  CHECK_THAT(static_cast<double>(result.outputs["y"].invalid), WithinAbs(2e6, 5000));
  CHECK(!result.outputs["y"].sensitivity);
  CHECK_THAT(listed(result.warnings),
             mentions("sqrt(-") && mentions("in the formula of 'y'") && mentions("at a = "));
}

TEST_CASE("Figures that have not converged are warned of, and others are not", "[host]") {
  CHECK_THAT(warnings_of(of_x("5 to 50333333")), mentions("heavy tails") && mentions("have not converged"));
  CHECK_THAT(warnings_of(of_x("1 to 2"), {{"samples", "500"}}), mentions("beyond the 1% and 99% quantiles"));
  CHECK_THAT(warnings_of(kIshigami, {{"sensitivity_samples", "128"}}), mentions("Raise --sensitivity-samples"));
  CHECK(warnings_of(kIshigami).empty());
  CHECK(warnings_of("extends = 'llama-3.1-405b'").empty());
}

TEST_CASE("A tolerance stops at the first doubling that meets it, or at the cap", "[host]") {
  // A normal's 5% point has the error 2.113 / sqrt(n), and its interval the width 3.290: 0.1% takes 413,000.
  const Result result = run_toml(of_x("normal(0, 1)"), {{"tolerance", "0.1%"}});
  CHECK(result.samples == 524'288);
  CHECK(result.tolerance->reached);
  CHECK(result.outputs["y"].mean == run_toml(of_x("normal(0, 1)"), {{"samples", "524288"}}).outputs["y"].mean);

  const Result capped = run_toml(of_x("normal(0, 1)"), {{"tolerance", "0.1%"}, {"samples", "100k"}});
  CHECK(capped.samples == 100'000);
  CHECK_THAT(render_result(capped), mentions("cap was hit"));
}

TEST_CASE("Tornado values move one input and hold the rest at their medians", "[host]") {
  const OutputResult y =
      run_toml("[inputs]\na = '1 to 4'\nb = 'uniform(0, 20)'\n[outputs]\ny = 'b / a'", {{"samples", "100"}})
          .outputs["y"];
  CHECK_THAT(y.at_medians, WithinRel(5.0, 1e-12));
  CHECK_THAT(y.tornado["a"].low, WithinRel(10.0, 1e-12));
  CHECK_THAT(y.tornado["a"].high, WithinRel(2.5, 1e-12));
  CHECK_THAT(y.tornado["b"].high, WithinRel(9.5, 1e-12));
}

TEST_CASE("Amounts are written as people write them", "[host]") {
  CHECK(Amounts("USD", 6.6e6)(6.63e6, 2) == "$6.6M");
  CHECK(Amounts("t", 9499)(9499, 2) == "9,500 t");
  CHECK(Amounts("t", 4.1e-7)(4.1e-7, 2) == "0.41 g");
  CHECK(rounded(999'999, 2) == "1.0M");
  CHECK(percentage(0.99996) == "99.996%");
  CHECK(printable("a\x1B[2Jb\n") == "a\uFFFD[2Jb ");
}

// Whole runs on each back end, against the best CPU target.

#include <cmath>

#include "base/records/json.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

constexpr const char* kEverything = R"toml([inputs]
a = "1.5 to 4"
b = "pert(0.5, 0.8, 1)"
c = "discrete([1, 2, 5], [3, 2, 1])"
[outputs]
smooth = "a^b * cos(b) + log(a)"
stepped = "if(a > 3, c, 0)"
undefined = "sqrt(a - 2)"
[[correlations]]
between = ["a", "b"]
rank = 0.4
)toml";

constexpr const char* kSafeInSingle = R"toml([inputs]
a = "1.5 to 4"
b = "pert(0.5, 0.8, 1)"
c = "discrete([1, 2, 5], [3, 2, 1])"
[outputs]
smooth = "a^b * cos(b) + log(a)"
stepped = "3 * c"
fixed = "0.1 * 1e50"
[[correlations]]
between = ["a", "b"]
rank = 0.4
)toml";

Flags flags_for(const std::string& device, const std::string& sampler) {
  return {{"device", device},
          {"sampler", sampler},
          {"samples", "40003"},
          {"keep", "1000"},
          {"sensitivity", "pairs,shapley"},
          {"sensitivity_samples", "2000"}};
}

void check_indices(const Sensitivity& found, const Sensitivity& wanted, double tolerance) {
  const auto check_list = [&](auto list) {
    REQUIRE(!(wanted.*list).empty());
    for (const auto& [input, index] : wanted.*list)
      CHECK_THAT((found.*list)[input].high, WithinAbs(index.high, tolerance));
  };
  for (const auto list : {&Sensitivity::first, &Sensitivity::total, &Sensitivity::shapley}) check_list(list);
  check_list(&Sensitivity::second);
}

}  // namespace

TEST_CASE("Every back end gives the CPU's figures", "[host][backends]") {
  const std::string sampler = GENERATE("random", "sobol");
  const Result expected = run_toml(kEverything, flags_for("cpu", sampler));
  for (const std::string& device : devices_under_test()) {
    const Result found = run_toml(kEverything, flags_for(device, sampler));
    CHECK(found.warnings == expected.warnings);
    CHECK_THAT(found.kept["smooth"][999], WithinRel(expected.kept["smooth"][999], 1e-12));
    for (const auto& [name, wanted] : expected.outputs) {
      CAPTURE(device, sampler, name);
      const OutputResult& output = found.outputs[name];
      const double tolerance = 1e-9 * std::max(std::abs(wanted.mean), wanted.sd);
      CHECK_THAT(output.mean, WithinAbs(wanted.mean, tolerance));
      CHECK_THAT(output.sd, WithinAbs(wanted.sd, tolerance));
      CHECK(output.invalid == wanted.invalid);
      for (const auto& [level, value] : wanted.quantiles)
        CHECK_THAT(output.quantiles[level], WithinAbs(value, tolerance));
      REQUIRE(output.sensitivity.has_value() == (name != "undefined"));
      if (!output.sensitivity) continue;
      check_indices(*output.sensitivity, *wanted.sensitivity, 1e-9);
    }
  }
}

TEST_CASE("In single precision too, every back end gives the CPU's figures", "[host][backends]") {
  const auto run_on = [](const std::string& device) {
    Flags flags = flags_for(device, "random");
    flags.insert({{"precision", "single"}, {"scale", "log"}});
    return run_toml(kSafeInSingle, flags);
  };
  const Result expected = run_on("cpu");
  for (const std::string& device : devices_under_test()) {
    const Result found = run_on(device);
    CHECK(found.precision == "single");
    CHECK_THAT(found.kept["smooth"][999], WithinRel(expected.kept["smooth"][999], 2e-6));
    for (const auto& [name, wanted] : expected.outputs) {
      CAPTURE(device, name);
      const OutputResult& output = found.outputs[name];
      CHECK_THAT(output.mean, WithinRel(wanted.mean, 1e-6));
      CHECK_THAT(output.sd, WithinRel(wanted.sd, 1e-6));
      // A sample may cross the edge of a bin, which moves the median by 1/100 of its error.
      CHECK_THAT(output.quantiles[0.5], WithinAbs(wanted.quantiles[0.5], wanted.quantile_errors[0.5] / 30));
      REQUIRE(output.sensitivity.has_value() == (name != "fixed"));
      if (!output.sensitivity) continue;
      check_indices(*output.sensitivity, *wanted.sensitivity, 1e-5);
    }
  }
}

TEST_CASE("Drawing on the host changes no figure in single precision", "[host][backends]") {
  Flags flags{{"device", GENERATE(from_range(devices_under_test()))},
              {"precision", "single"},
              {"samples", "20k"},
              {"sensitivity", "none"}};
  CAPTURE(flags["device"]);
  const std::string on_device = to_json(run_toml(kSafeInSingle, flags));
  flags["draw_on"] = "host";
  CHECK(to_json(run_toml(kSafeInSingle, flags)) == on_device);
}

TEST_CASE("Drawing on the host changes no figure", "[host][backends]") {
  const std::string device = GENERATE(from_range(devices_under_test()));
  Flags flags = flags_for(device, GENERATE("random", "sobol"));
  CAPTURE(device, flags["sampler"]);
  const std::string on_device = to_json(run_toml(kEverything, flags));
  flags["draw_on"] = "host";
  CHECK(to_json(run_toml(kEverything, flags)) == on_device);
}

TEST_CASE("The user's draws stream into every back end, row by row", "[host][backends]") {
  constexpr int kRows = 3 * kChunkSamples + 1;
  std::string table = "a,b\n";
  for (int row = 0; row < kRows; ++row) table += std::to_string(row) + "," + std::to_string(2 * row) + "\n";
  const Scratch scratch;
  const std::string device = GENERATE(from_range(devices_under_test()));
  Request request =
      request_for("[inputs]\na = 0\nb = 0\nc = 'uniform(0, 1)'\n[outputs]\ngap = 'b - 2 * a'\ny = 'floor(a + c)'",
                  {{"device", device},
                   {"keep", "30000"},
                   {"sampler", GENERATE("random", "sobol")},
                   {"sensitivity_samples", "512"}});
  request.draws = scratch.write("draws.csv", table);
  const Result result = run_request(request);
  CAPTURE(device, result.sampler);
  CHECK(result.samples == kRows);
  CHECK(result.outputs["gap"].constant);
  CHECK_THAT(result.outputs["y"].mean, WithinRel((kRows - 1) / 2.0, 1e-12));
  CHECK(result.kept["y"][20'000] == 20'000);
  CHECK(result.outputs["y"].sensitivity->total["a+b"].low > 0.7);
}

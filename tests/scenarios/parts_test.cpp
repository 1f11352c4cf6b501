#include <cmath>

#include "scenarios/layers/toml.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

/// Two parts whose x are normal, with deviations 1 and 2.
struct TwoParts {
  [[nodiscard]] std::string whole(const std::string& top, const std::string& rest = "") const {
    return top + "\n[parts]\np = '" + narrow + "'\nq = '" + wide + "'\n[outputs]\nsum = 'p.y + q.y'\n" + rest;
  }
  Scratch scratch;
  std::string narrow = scratch.write(
      "narrow.toml",
      "[inputs]\nx = 'normal(0, 1)'\nz = 'normal(0, 1)'\n[outputs]\ny = 'max(x, -1e3) + z * 2 [h] / 120 [min]'");
  std::string wide = scratch.write("wide.toml", "extends = 'narrow.toml'\n[inputs]\nx = 'normal(0, 2)'");
};

}  // namespace

TEST_CASE_METHOD(TwoParts, "Parts are independent, but for what they share", "[scenarios]") {
  const auto [shared, variance] =
      GENERATE(table<std::string, double>({{"[]", 7}, {"['x']", 11}, {"['z']", 9}, {"['x', 'z']", 13}}));
  const Result result = run_toml(whole("shared = " + shared));
  CHECK(result.outputs.size() == 1);
  CHECK_THAT(result.outputs["sum"].sd, WithinRel(std::sqrt(variance), 0.002));
  CHECK(run_toml(result.scenario).outputs["sum"].mean == result.outputs["sum"].mean);
}

TEST_CASE_METHOD(TwoParts, "A shared input is one name in the indices, with correlations too", "[scenarios]") {
  const OutputResult apart = run_toml(whole("shared = ['x', 'z']")).outputs["sum"];
  CHECK(apart.sensitivity->total.size() == 2);
  CHECK_THAT(apart.sensitivity->total["x"].value, WithinAbs(9.0 / 13, 0.02));
  CHECK_THAT(apart.tornado["x"].high, WithinAbs(3 * 1.644854, 1e-5));

  // 3x + 2z at a Pearson correlation of 0.5: x alone explains 16 of 19, and adds 6.75 to z.
  const OutputResult tied =
      run_toml(whole("shared = ['x', 'z']", "[[correlations]]\nbetween = ['x', 'z']\nrank = 0.482584"))
          .outputs["sum"];
  CHECK_THAT(tied.sd, WithinRel(std::sqrt(19.0), 0.002));
  CHECK_THAT(tied.sensitivity->shapley["x"].value, WithinAbs((16 + 6.75) / 38, 0.01));
}

TEST_CASE_METHOD(TwoParts, "A change reaches every part, or the one that it names", "[scenarios]") {
  const auto sum = [&](const Changes& changes) {
    return run_request(request_for(whole("shared = ['z']"), {{"samples", "10"}}, changes)).outputs["sum"].max;
  };
  CHECK(sum({{}, {"x=1", "z=10"}}) == 22);
  CHECK(sum({{}, {"x=1", "z=10", "q.z=0"}}) == 12);
  CHECK(sum({{scratch.write("layer.toml", "[inputs]\nx = 2\nz = 3")}}) == 10);
  CHECK_THAT(refusal([] { run_bundled("llama-3.1", {{}, {"mfu=0.4"}}); }), mentions("affects no output"));
  CHECK_THAT(refusal([] {
               run_bundled("llama-3.1", {{}, {"gpu_hour=1"}});
             }),
             mentions("did you mean 'gpu_hours'?"));
}

TEST_CASE_METHOD(TwoParts, "Parts that are misnamed, loop or multiply are refused", "[scenarios]") {
  CHECK_THAT(refusal([&] { model_of(whole("shared = ['xx']")); }),
             mentions("test.toml:1") && mentions("did you mean 'x'?"));
  const std::string loop = scratch.write("loop.toml", "[parts]\nme = 'loop.toml'");
  CHECK_THAT(refusal([&] { resolve(Resolver().scenario(loop)); }), mentions("a part of itself"));
  std::string path = scratch.write("0.toml", "");
  for (int level = 1; level < 8; ++level) {
    std::string parts = "[parts]\n";
    for (const char name : std::string("abcdefghij")) parts += name + (" = '" + path + "'\n");
    path = scratch.write(std::to_string(level) + ".toml", parts);
  }
  CHECK_THAT(refusal([&] { resolve(Resolver().scenario(path)); }), mentions("2048 with all parts"));
}

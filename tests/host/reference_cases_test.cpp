// tests/cases/reference.json holds scenarios with known answers, each with its source. A tolerance is five
// standard errors of plain Monte Carlo at the case's size.

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "base/records/json.hpp"
#include "base/text.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;
using Json = nlohmann::json;

namespace {

std::string analysis_for(const std::string& what) {
  if (what == "first" || what == "total") return "sobol";
  if (what == "second") return "pairs";
  return what == "shapley" ? what : "";
}

double observed(const Json& result, const Json& expected) {
  const Json& output = result.at("outputs").at(expected["output"].get<std::string>());
  const std::string what = expected["what"];
  if (what == "quantile") return output.at("quantiles").at(expected["at"].dump());
  if (what == "invalid_share") return output.at("invalid").get<double>() / result.at("samples").get<double>();
  if (analysis_for(what).empty()) return output.at(what);
  const std::set<std::string> names = what == "second" ? expected["at"] : Json::array({expected["at"]});
  return output.at("sensitivity").at(what).at(listed(std::vector(names.begin(), names.end()), ",")).at("value");
}

void check_case(const Json& example, Flags flags) {
  flags["samples"] = flags["sensitivity_samples"] = example["samples"].dump();
  if (example["kind"] == "refusal") {
    const std::string message = refusal([&] { run_toml(example["scenario"], flags); });
    CHECK(message != "not refused");
    for (const Json& word : example["mentions"])
      CHECK_THAT(lowercase(message), mentions(lowercase(word.get<std::string>())));
    return;
  }
  std::set<std::string> analyses;
  for (const Json& expected : example["expect"]) analyses.insert(analysis_for(expected["what"]));
  analyses.erase("");
  flags["sensitivity"] = analyses.empty() ? "none" : listed(std::vector(analyses.begin(), analyses.end()), ",");
  const Json result = Json::parse(to_json(run_toml(example["scenario"], flags)));
  for (const Json& expected : example["expect"]) {
    INFO(expected.dump());
    CHECK_THAT(observed(result, expected), WithinAbs(expected["value"], expected["tolerance"]));
  }
}

}  // namespace

TEST_CASE("The reference cases get their known answers", "[reference]") {
  const Json examples = Json::parse(std::ifstream("tests/cases/reference.json"));
  REQUIRE(!examples.empty());
  const std::string device = GENERATE(from_range(devices_under_test()));
  const auto [sampler, precision] =
      GENERATE(table<std::string, std::string>({{"random", "double"}, {"sobol", "double"}, {"random", "auto"}}));
  for (const Json& example : examples) {
    INFO(device + ", " + sampler + ", " + precision + ": " + example["name"].dump());
    check_case(example, {{"device", device}, {"sampler", sampler}, {"precision", precision}});
  }
}

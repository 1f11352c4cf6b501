#include "scenarios/tables/table.hpp"

#include "base/text.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

std::vector<double> power_in(const std::string& bytes) {
  std::vector<std::string> warnings;
  return read_column({"t.csv", decoded(bytes)}, "power", Unit::parse("W"), warnings);
}

}  // namespace

TEST_CASE("A table reads the same however it was saved", "[scenarios]") {
  const std::string bytes = GENERATE("name,power\na,1200.5\nb,700\n", "\xEF\xBB\xBFname,power\r\na,1200.5\r\nb,700",
                                     "name;power\na;1.200,5\nb;700\n", "name\tPOWER\na\t1200.5\n\nb\t700\n",
                                     "Meter log\n\nname,Power (kW)\n\"a\nb\",1.2005\nc,N/A\nd,0.7\n",
                                     "name,power\ncaf\xE9,\"1,200.50\"\nb,0.7 kW\n");
  CAPTURE(bytes);
  const std::vector<double> values = power_in(bytes);
  REQUIRE(values.size() == 2);
  CHECK_THAT(values[0], WithinRel(1200.5, 1e-15));
  CHECK_THAT(values[1], WithinRel(700.0, 1e-15));
}

TEST_CASE("A table in UTF-16 is read", "[scenarios]") {
  std::string bytes = "\xFF\xFE";
  for (const char letter : std::string("power\n7\n")) bytes += {letter, '\0'};
  CHECK(power_in(bytes) == std::vector<double>{7});
}

TEST_CASE("A table that could be misread is refused by line", "[scenarios]") {
  const auto row =
      GENERATE(table<std::string, std::string>({{"name;power\na;1,200\n", "t.csv:2: column 'power': in '1,200'"},
                                                {"name,power\na,1,5\n", "t.csv:2: this row has 3 cells"},
                                                {"name,power\na,1\nTotal,1\n", "t.csv:3: this row is a summary"},
                                                {"name,power\na,lots\n", "'lots' is not a number"},
                                                {"name,power (kWh)\na,1\n", "in kWh, but has to be in W"},
                                                {"name,powr\na,1\n", "did you mean 'powr'?"}}));
  CHECK_THAT(refusal([&] { power_in(std::get<0>(row)); }), mentions(std::get<1>(row)));
}

TEST_CASE("Each row of an empirical column is equally likely, and the stored scenario carries them",
          "[scenarios]") {
  const Scratch scratch;
  const std::string path = scratch.write("data.csv", "pue\n1\n1\n1\n5\n");
  const Result result = run_toml("[inputs]\nx = 'empirical(\"" + path + "\", column=\"pue\")'\n[outputs]\ny = 'x'",
                                 {{"samples", "1M"}});
  CHECK_THAT(result.outputs["y"].mean, WithinAbs(2, 5 * std::sqrt(3 / 1e6)));
  CHECK(result.outputs["y"].quantiles[0.9] == 5);
  std::filesystem::remove(path);
  CHECK(run_toml(result.scenario, {{"samples", "1M"}}).outputs["y"].mean == result.outputs["y"].mean);
}

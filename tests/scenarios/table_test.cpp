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
  const std::string bytes = GENERATE(
      "name,power\na,1200.5\nb,700\n", "\xEF\xBB\xBFname,power\r\na,1200.5\r\nb,700",
      "name;power\na;1.200,5\nb;700\n", "name\tPOWER\na\t1200.5\n\nb\t700\n",
      "Meter log\n\nname,Power (kW)\n\"a\nb\",1.2005\nc,N/A\nd,0.7\n",
      "name,power\ncaf\xE9,\"1,200.50\"\nb,0.7 kW\n", "\"name\" \"power\"\n\"1\" \"a b\" 1200.5\n\"2\" \"c\" 700\n",
      "\"power\"\n\"1\" 1200.5\n\"2\" 700\n", "\"\",\"power\"\n\"1\",1200.5\n\"2\",700\n",
      "index, power [W]\n0, 1200.50 W\n0, [N/A]\n0, [Not Supported]\n0, 700.00 W\n");
  CAPTURE(bytes);
  const std::vector<double> values = power_in(bytes);
  REQUIRE(values.size() == 2);
  CHECK_THAT(values[0], WithinRel(1200.5, 1e-15));
  CHECK_THAT(values[1], WithinRel(700.0, 1e-15));
}

TEST_CASE("A header's unit is found among its notes", "[scenarios]") {
  const auto row = GENERATE(table<std::string, std::string, std::string, double, bool>(
      {{"Carbon Intensity gCO\u2082eq/kWh (direct)", "400", "kg/kWh", 0.4, false},
       {"Carbon intensity gCO\u2082eq/kWh (Life cycle)", "400", "g/kWh", 400, false},
       {"Price per chip-hour (on-demand)", "2", "USD/h", 2, false},
       {"Price per day (USD)", "48", "USD/h", 2, false},
       {"Cost (thousands of 2023 USD)", "5", "USD", 5000, false},
       {"Cost ($M)", "5", "USD", 5e6, false},
       {"Power (peak) [kW]", "2", "W", 2000, false},
       {"energy_wh", "500", "kWh", 0.5, false},
       {"Elapsed (s)", "1-12:00:00", "h", 36, false},
       {"power.draw [W]", "300.00 W", "", 300, false},
       {"Cost (M$)", "$5.6", "USD", 5.6e6, false},
       {"Cost (M$)", "$5.6M", "USD", 5.6e6, false},
       {"GPU hours (millions)", "2", "h", 2e6, false},
       {"Cost (USD) in millions", "2", "USD", 2e6, false},
       {"Training days", "2", "h", 48, false},
       {"hdi_97%", "2", "", 2, false},
       {"PUE (95% CI)", "2", "", 2, false},
       {"mu[1000]", "2", "", 2, false},
       {"Use (fraction)", "0.5", "%", 50, false},
       {"hours_per_day", "2", "h", 2, true},
       {"Use last month", "2", "h", 2, true},
       {"Energy..MWh.", "2", "kWh", 2, true},
       {"cost_eur", "2", "USD", 2, true},
       {"M GPU hours", "2", "h", 2, true},
       {"Monthly price", "2", "USD/h", 2, true},
       {"params_billions", "2", "", 2, true},
       {"energyMWh", "2", "kWh", 2, true},
       {"POWER \uFF08KW\uFF09", "2", "W", 2000, false},
       {"GRID (GCO2EQ/KWH)", "2", "kg/kWh", 0.002, false},
       {"Node hours", "2", "h", 2, true},
       {"cost_m_usd", "2", "USD", 2, true},
       {"Power (measured)", "2", "W", 2, true},
       {"time_min", "2", "h", 2, true},
       {"Renewable energy percentage (RE%)", "45", "", 0.45, true},
       {"Parameters (billions)", "70", "", 7e10, true},
       {"Parameters (billions)", "70B", "", 7e10, true},
       {"Parameters (B)", "70", "", 70, true}}));
  const auto& [header, cell, unit, value, is_warned_of] = row;
  CAPTURE(header);
  std::vector<std::string> warnings;
  const std::vector<double> values =
      read_column({"t.csv", "n," + header + "\n1," + cell}, header, Unit::parse(unit), warnings);
  CHECK_THAT(values.at(0), WithinRel(value, 1e-14));
  CHECK(warnings.size() == (is_warned_of ? 1 : 0));
}

TEST_CASE("Stan's warm-up is no part of its draws", "[scenarios]") {
  const std::string chain =
      "#   save_warmup = true\nlp__,power\n-9,100\n# Adaptation terminated\n# Step size = 0.9\n-1,";
  const auto text = GENERATE_COPY(
      as<std::string>(), chain + "1\n-1,2\n", chain + "1\n# Elapsed Time: 0.1\n" + chain + "2\n",
      "# warmup=3\r\n# save_warmup=1\r\n# thin=2\r\nlp__,power\r\n-9,100\r\n-9,50\r\n-1,1\r\n-1,2\r\n",
      "# num_warmup = 9\n# save_warmup = 0 (Default)\nlp__,power\n# Adaptation terminated\n-1,1\n-1,2\n",
      "# num_warmup = 9\n# save_warmup = 1\n# algorithm = fixed_param\nlp__,power\n0,1\n0,2\n",
      "# num_warmup = 1\n" + chain + "1\n-9,100\n# Adaptation terminated\n-1,2\n",
      "lp__,power\n# Adaptation terminated\n-1,1\n# Adaptation terminated\n-1,2\n", chain + "1\n#N/A,2\n",
      "# save_warmup=1\n# warmup=1\nlp__,power\n#N/A,9\n0,1\n0,2\n",
      "#,\n# save_warmup=1,\n# warmup=1,\nlp__,power\n0,9\n0,1\n0,2\n",
      "# method = variational\nlp__,power\n0,1.5\n0,1\n0,2\n", "power__,power\n9,1\n9,2\n");
  CAPTURE(text);
  CHECK(power_in(text) == std::vector<double>{1, 2});
}

TEST_CASE("Quotes that pair up across whole rows are warned of", "[scenarios]") {
  std::vector<std::string> warnings;
  read_column({"t.csv", "x,note\n1,ok\n2,\"\n3,\"\n"}, "x", Unit(), warnings);
  CHECK_THAT(listed(warnings), mentions("lines 3 to 4 one row"));
}

TEST_CASE("A table in UTF-16 is read", "[scenarios]") {
  std::string bytes = "\xFF\xFE";
  for (const char letter : std::string("power\n7\n")) bytes += {letter, '\0'};
  CHECK(power_in(bytes) == std::vector<double>{7});
}

TEST_CASE("A table that could be misread is refused by line", "[scenarios]") {
  const auto row = GENERATE(table<std::string, std::string>(
      {{"name;power\na;1,200\n", "t.csv:2: column 'power': in '1,200'"},
       {"name,power\na,1,5\n", "t.csv:2: this row has 3 cells"},
       {"name,power\na,1\nTotal,1\n", "t.csv:3: this row is a summary"},
       {"name,power\n\"a,1\nb,2\n\"c\",3\n", "t.csv:2: a quote opens a cell"},
       {"name,power\na,1\nb,\"2\n", "t.csv:3: a quote opens a cell"},
       {"name,power\na,(250)\n", "could be -250"},
       {"name,power\na,2024-11-12\n", "is a date"},
       {"name,power (hp)\na,1\n", "no unit 'hp'"},
       {"name,power (W x 100)\na,1\n", "not just a unit"},
       {"name,power (node W)\na,1\n", "not just a unit"},
       {"power\n1 100\n2 120\n3 110\n", "could be their names"},
       {"name,power (node-watts)\na,1\n", "a node is not one chip"},
       {"name,power (mw)\na,1\n", "'mW' (milliwatt)"},
       {"name,power (W per node)\na,1\n", "not just a unit"},
       {"power,.log_weight\n1,0\n", "its draws are weighted"},
       {"# method = optimize\nlp__,power\n0,1\n", "optimum, not draws"},
       {"# save_warmup=1\n# warmup=9\nlp__,power\n0,1\n", "ends during Stan's warm-up"},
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

#include "scenarios/language/value.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

/// The output `y` of a scenario of constants, and its unit.
std::pair<double, std::string> computed(const std::string& output) {
  const Model model = model_of(R"([inputs]
power = "700 W"
time = "1000 h"
grid = "400 gCO2e/kWh"
price = "$2/h"
[outputs]
y = )" + output);
  return {model.evaluate(std::vector<double>{700, 1000, 400, 2})[model.outputs[0].node], model.outputs[0].unit};
}

}  // namespace

TEST_CASE("Numbers are read as people type them", "[scenarios]") {
  const auto [text, value] = GENERATE(table<std::string, double>({{"2.788M", 2'788'000},
                                                                  {"8.2M", 8'200'000},
                                                                  {"37B", 37e9},
                                                                  {"14.8T", 14.8e12},
                                                                  {"5k", 5000},
                                                                  {"30.84 million", 30'840'000},
                                                                  {"95%", 0.95},
                                                                  {"$2", 2},
                                                                  {"8,930", 8930},
                                                                  {"11 390", 11390},
                                                                  {"1,234.5", 1234.5},
                                                                  {"\u22123", -3},
                                                                  {"3\u00D710\u00B9\u00B2", 3e12},
                                                                  {"3 x 10^12", 3e12},
                                                                  {"2\u207B\u00B9\u2070", 1.0 / 1024},
                                                                  {"USD 5M", 5e6},
                                                                  {"2 \u00D7 3", 6}}));
  CAPTURE(text);
  CHECK(parse_number(text) == value);
}

TEST_CASE("What could be read two ways is refused, naming both", "[scenarios]") {
  const auto row = GENERATE(table<std::string, std::string>({{"1,5", "1.5 with a decimal comma, or 15"},
                                                             {"5m", "5 million, or 5 of the unit 'm'"},
                                                             {"1 to 5M", "start at 1 or at 1e+06"},
                                                             {"2-3", "a range, or a subtraction"},
                                                             {"20-30%", "write '20% to 30%'"},
                                                             {"70\u201395%", "'70% to 95%'"},
                                                             {"5-10k h", "write '5k to 10k h'"},
                                                             {"5 +- 1", "a deviation or a range"},
                                                             {"normal(100, 5%)", "0.05, or 5"}}));
  CHECK_THAT(refusal([&] { Value{std::get<0>(row)}; }), mentions(std::get<1>(row)));
}

TEST_CASE("A value is converted to its input's unit", "[scenarios]") {
  CHECK(Value("0.4 kg/kWh").constant(Unit::parse("g/kWh")) == 400);
  CHECK(Value("48 h").constant(Unit::parse("d")) == 2);
  CHECK(Value("5 t").constant(Unit::parse("kg")) == 5000);
  CHECK_THAT(refusal([] { (void)Value("5 kW").constant(Unit::parse("kWh")); }),
             mentions("is in kW, but it has to be in kWh"));
}

TEST_CASE("A percentage is a pure number, whatever the unit", "[scenarios]") {
  const auto row = GENERATE(table<std::string, std::string, double>({{"5% + 1%", "%", 6},
                                                                     {"100% - 5%", "%", 95},
                                                                     {"1 - 5%", "%", 95},
                                                                     {"50% * 80%", "%", 40},
                                                                     {"80 * (1 + 10%)", "%", 88},
                                                                     {"1%", "ppm", 1e4},
                                                                     {"1 + 10%", "", 1.1},
                                                                     {"2.5 * (1 + 10%)", "USD/h", 2.75},
                                                                     {"50% * 4", "USD/h", 2}}));
  const auto& [text, unit, value] = row;
  CAPTURE(text);
  CHECK_THAT(Value(text).constant(Unit::parse(unit)), WithinRel(value, 1e-14));
  CHECK(Value(text).doubts(Unit::parse(unit)).empty());
}

TEST_CASE("Bare numbers beside a percentage are in the input's unit", "[scenarios]") {
  const Model model =
      model_of("[inputs]\nx = {value = 'truncate(normal(50, 10), 0, 100%)', unit = '%'}\n[outputs]\ny = 'x'");
  CHECK_THAT(model.inputs[0].distribution->quantile(0.95), WithinAbs(50 + 10 * 1.6448536, 1e-3));
  CHECK_THAT(refusal([] { (void)Value("2.5+10%").constant(Unit::parse("USD/h")); }),
             mentions("could be 2.75 or 2.6"));
  CHECK_THAT(refusal([] { (void)Value("50 + 10%").constant(Unit::parse("%")); }), mentions("could be 55 or 60"));
}

TEST_CASE("A reading that may have been meant is kept, and a warning gives the other", "[scenarios]") {
  const auto row = GENERATE(
      table<std::string, std::string, double, std::string>({{"300K", "K", 300'000, "'300 K'"},
                                                            {"8930T", "t", 8.93e15, "'8930 t'"},
                                                            {"uniform(1, 5M)", "", 2'500'000.5, "if you meant 1M"},
                                                            {"1-5%", "", 0.95, "'1% to 5%'"},
                                                            {"2.5 + 10%", "", 2.6, "for 2.75"},
                                                            {"uniform(0.1, 50%)", "%", 30, "if you meant 0.1%"}}));
  const auto& [text, unit, median, other] = row;
  const Model model = model_of("[inputs]\nx = {value = '" + text + "', unit = '" + unit + "'}\n[outputs]\ny = 'x'");
  const Input& x = model.inputs[0];
  CHECK_THAT(x.constant ? *x.constant : x.distribution->quantile(0.5), WithinRel(median, 1e-14));
  REQUIRE(model.warnings.size() == 1);
  CHECK_THAT(model.warnings[0], mentions(other));
}

TEST_CASE("Operators bind as in mathematics", "[scenarios]") {
  const auto [formula, value] = GENERATE(table<std::string, double>({{"-3^2", -9},
                                                                     {"2^-1", 0.5},
                                                                     {"2^3^2", 512},
                                                                     {"-4+5", 1},
                                                                     {"8/4/2", 1},
                                                                     {"1 + 2 > 2", 1},
                                                                     {"min(3, 1, 2)", 1},
                                                                     {"floor(log10(1000))", 3}}));
  CAPTURE(formula);
  CHECK(computed("'" + formula + "'").first == value);
}

TEST_CASE("Formulas convert their units", "[scenarios]") {
  CHECK_THAT(computed("{formula = 'power * time', unit = 'kWh'}").first, WithinRel(700.0, 1e-15));
  CHECK_THAT(computed("{formula = 'power * time * grid', unit = 'kg CO2e'}").first, WithinRel(280.0, 1e-15));
  CHECK(computed("'price * time'") == std::pair<double, std::string>{2000, "USD"});
  CHECK(computed("'sqrt(time * time) + 1 [d]'") == std::pair<double, std::string>{1024, "h"});
  CHECK(computed("'max(0, time)'").first == 1000);
}

TEST_CASE("Formulas with the wrong dimensions are refused", "[scenarios]") {
  CHECK_THAT(refusal([] { computed("{formula = 'power * time', unit = 'kW'}"); }),
             mentions("test.toml:7") && mentions("'kW'"));
  CHECK_THAT(refusal([] { computed("'price * time + power * time * grid'"); }), mentions("needs matching units"));
  CHECK_THAT(refusal([] { computed("'log(time)'"); }), mentions("needs a pure number"));
  CHECK_THAT(refusal([] { computed("{formula = 'power * time', unit = 'kwh'}"); }),
             mentions("did you mean 'kWh'?"));
}

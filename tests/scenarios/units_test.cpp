// Customary sizes are those of NIST SP 811, by way of scipy.constants.
#include <random>
#include <regex>

#include "base/text.hpp"
#include "scenarios/language/value.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

double read_in(const std::string& text, const std::string& unit) { return Value(text).constant(Unit::parse(unit)); }

struct Spelling {
  std::string text;
  double size;
  std::string in;
};

/// Written out here, so that they owe nothing to the table under test.
std::vector<Spelling> spellings() {
  const std::vector<std::tuple<std::string, std::string, double>> prefixes{
      {"", "", 1},           {"k", "kilo", 1e3},    {"M", "mega", 1e6},
      {"G", "giga", 1e9},    {"T", "tera", 1e12},   {"P", "peta", 1e15},
      {"E", "exa", 1e18},    {"Z", "zetta", 1e21},  {"Y", "yotta", 1e24},
      {"R", "ronna", 1e27},  {"Q", "quetta", 1e30}, {"m", "milli", 1e-3},
      {"u", "micro", 1e-6},  {"n", "nano", 1e-9},   {"p", "pico", 1e-12},
      {"f", "femto", 1e-15}, {"a", "atto", 1e-18},  {"z", "zepto", 1e-21},
      {"y", "yocto", 1e-24}, {"r", "ronto", 1e-27}, {"q", "quecto", 1e-30},
      {"c", "centi", 1e-2},  {"d", "deci", 0.1},    {"da", "deca", 10},
      {"h", "hecto", 100}};
  std::vector<Spelling> all{{"hours", 1, "h"},     {"minutes", 1 / 60.0, "h"}, {"gallons", 3.785411784, "L"},
                            {"million", 1e6, "1"}, {"billion", 1e9, "1"},      {"trillion", 1e12, "1"},
                            {"dollars", 1, "USD"}};
  for (const auto& [symbol, word, size] : prefixes) {
    for (const auto& [unit, name] : {std::pair("W", "watts"), {"g", "grams"}, {"J", "joules"}, {"L", "litres"}})
      all.insert(all.end(), {{symbol + unit, size, unit}, {word + name, size, unit}});
    if (size != 1 && size < 1e3) continue;
    for (const auto& [unit, name] :
         {std::pair("t", "tonnes"), {"FLOP", "flop"}, {"B", "bytes"}, {"Wh", "watthours"}})
      all.insert(all.end(), {{symbol + unit, size, unit}, {word + name, size, unit}});
  }
  return all;
}

/// A letter in the other case, changed, dropped, added or swapped; or all in one case.
std::string with_a_slip(std::string text, std::mt19937& random) {
  const std::size_t at = random() % text.size();
  const auto letter = static_cast<char>((random() % 2 == 0 ? 'a' : 'A') + random() % 26);
  switch (random() % 7) {
    case 0:
      text[at] = static_cast<char>(text[at] ^ ('a' - 'A'));
      break;
    case 1:
      text[at] = letter;
      break;
    case 2:
      text.erase(at, 1);
      break;
    case 3:
      text.insert(at, 1, letter);
      break;
    case 4:
      std::swap(text[at], text[std::min(at + 1, text.size() - 1)]);
      break;
    case 5:
      return lowercase(text);
    default:
      std::ranges::transform(text, text.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
  }
  return text;
}

/// What a refusal puts in quotes, other than what was typed.
std::vector<std::string> offered_for(const std::string& typed, const Unit& wanted) {
  const std::string message = refusal([&] { Unit::parse_as(typed, wanted); });
  static const std::regex quoted("'([^']+)'");
  std::vector<std::string> offered;
  for (std::sregex_iterator match(message.begin(), message.end(), quoted); match != std::sregex_iterator();
       ++match) {
    if ((*match)[1] != typed) offered.push_back((*match)[1]);
  }
  return offered;
}

}  // namespace

TEST_CASE("Units are read as the field writes them", "[scenarios]") {
  constexpr double kGpt3 = 3640 * 1e15 * 86400;
  const auto row =
      GENERATE_COPY(table<std::string, std::string, double>({{"8,930 metric tons", "t", 8930},
                                                             {"8.93 ktCO\u2082eq", "t", 8930},
                                                             {"2 MMT CO2e", "t", 2e6},
                                                             {"5 tonnes of carbon dioxide equivalent", "kg", 5000},
                                                             {"5 million tonnes", "Mt", 5},
                                                             {"1,000 pounds of CO2", "kg", 453.59237},
                                                             {"1 short ton", "kg", 907.18474},
                                                             {"1 long ton", "kg", 1016.0469088},
                                                             {"1 oz", "g", 28.349523125},
                                                             {"2 gallons", "L", 7.570823568},
                                                             {"1 imperial gallon", "L", 4.54609},
                                                             {"128 fl oz", "L", 3.785411784},
                                                             {"1 acre-foot", "m^3", 1233.48183754752},
                                                             {"1 cubic foot", "L", 28.316846592},
                                                             {"700 m3 of water", "L", 700'000},
                                                             {"500 ml", "L", 0.5},
                                                             {"3640 petaflop/s-days", "FLOP", kGpt3},
                                                             {"3640 PF-days", "FLOP", kGpt3},
                                                             {"3640 PFLOP/s days", "FLOP", kGpt3},
                                                             {"3640 petaflop-days", "FLOP", kGpt3},
                                                             {"314 ZFLOP", "FLOP", 3.14e23},
                                                             {"314 zettaflops", "FLOP", 3.14e23},
                                                             {"312 teraflops", "TFLOP/s", 312},
                                                             {"1 FLOP s-1", "FLOP/s", 1},
                                                             {"1000 TPU-hours", "h", 1000},
                                                             {"2.788M H800 GPU hours", "h", 2.788e6},
                                                             {"10 TPU v4 chip-days", "h", 240},
                                                             {"5 A100-80GB hours", "h", 5},
                                                             {"0.4 kg CO2 eq/kWh", "g/kWh", 400},
                                                             {"0.4 kg-CO2e/kWh", "g/kWh", 400},
                                                             {"0.4 kg kWh-1", "g/kWh", 400},
                                                             {"400 grams of CO2 per kilowatt hour", "g/kWh", 400},
                                                             {"400gCO2e/kWh", "g/kWh", 400},
                                                             {"700W", "kW", 0.7},
                                                             {"\u20AC0.25/kWh", "EUR/kWh", 0.25},
                                                             {"\u20AC0.25", "EUR/kWh", 0.25},
                                                             {"250 \u20AC/MWh", "EUR/kWh", 0.25},
                                                             {"\u00A35M", "GBP", 5e6},
                                                             {"5 million pounds", "GBP", 5e6},
                                                             {"\u00A540M", "JPY", 4e7},
                                                             {"\u00A540M", "CNY", 4e7},
                                                             {"$48 a day", "USD/h", 2},
                                                             {"$2 per GPU hour", "USD/h", 2},
                                                             {"$2/1M tokens", "USD/ktoken", 0.002},
                                                             {"$5 million", "USD million", 5},
                                                             {"5.6 $M", "USD", 5.6e6},
                                                             {"04:00:25", "s", 14425},
                                                             {"1-12:00:00", "h", 36},
                                                             {"1 day, 2:00:00", "h", 26},
                                                             {"01:30.500", "s", 90.5}}));
  const auto& [text, unit, value] = row;
  CAPTURE(text, unit);
  CHECK_THAT(read_in(text, unit), WithinRel(value, 1e-14));
}

TEST_CASE("Every SI prefix has its size, as a symbol and as a word, and reads back", "[scenarios]") {
  for (const Spelling& spelling : spellings()) {
    CAPTURE(spelling.text);
    const Unit unit = Unit::parse(spelling.text);
    REQUIRE(unit.converts_to(Unit::parse(spelling.in)));
    CHECK_THAT(static_cast<double>(unit.in(Unit::parse(spelling.in))), WithinRel(spelling.size, 1e-14));
    CHECK(Unit::parse(unit.str()).in(unit) == 1);
  }
}

TEST_CASE("A unit with two meanings is refused, with both", "[scenarios]") {
  const auto row = GENERATE(
      table<std::string, std::string, std::string>({{"8930 MTCO2e", "t", "'t' (tonne) or 'Mt' (megatonne)"},
                                                    {"5 mtonnes", "t", "'t' (tonne) or 'Mt'"},
                                                    {"8930 tons", "t", "'t' (tonne) or 'short ton'"},
                                                    {"1287 mWh", "kWh", "'MWh' (megawatthour) or 'milliwatthour'"},
                                                    {"80 Gb", "GB", "'GB' (gigabyte) or 'Gbit'"},
                                                    {"04:30", "h", "hours and minutes, or minutes and seconds"},
                                                    {"5 node-hours", "h", "a node is not one chip"},
                                                    {"5 NVL72 hours", "h", "no unit 'NVL'"},
                                                    {"5 mwhr", "kWh", "'MWh'"},
                                                    {"50% + 1", "%", "could be"},
                                                    {"1-5%", "%", "'1% to 5%'"},
                                                    {"5 Mm3", "L", "cannot be read"},
                                                    {"5 t CH4", "t", "no unit 'CH'"},
                                                    {"\u00A35M EUR", "EUR", "both GBP and EUR"},
                                                    {"\u20AC2", "USD/h", "exchange rate"},
                                                    {"1:75:00", "h", "not a duration"}}));
  CHECK_THAT(refusal([&] { read_in(std::get<0>(row), std::get<1>(row)); }), mentions(std::get<2>(row)));
  CHECK_THAT(refusal([] { model_of("[inputs]\nx = '\u00A540M'\n[outputs]\ny = 'x'"); }),
             mentions("'JPY' (yen) or 'CNY'"));
}

TEST_CASE("No hint for an unknown unit changes its size or its kind", "[scenarios]") {
  std::mt19937 random(15);
  const std::vector<Spelling> known = spellings();
  int hints = 0;
  for (int trial = 0; trial < 10'000; ++trial) {
    const Spelling& meant = known[random() % known.size()];
    const std::string typed = with_a_slip(meant.text, random);
    const Unit wanted = Unit::parse(meant.in);
    const std::vector<std::string> offered = offered_for(typed, wanted);
    if (offered.empty()) continue;
    CAPTURE(meant.text, typed, offered);
    bool has_the_size = false;
    for (const std::string& symbol : offered) {
      CHECK(Unit::parse(symbol).converts_to(wanted));
      has_the_size |= std::abs(Unit::parse(symbol).in(wanted) / meant.size - 1) < 1e-12;
    }
    // A wrong letter can spell another unit but for its case, as DWh does for EWh. No hint can know that.
    const auto is_as_typed = [&](const std::string& symbol) { return lowercase(symbol) == lowercase(typed); };
    if (!is_as_typed(meant.text) && std::ranges::any_of(offered, is_as_typed)) continue;
    CHECK(has_the_size);
    ++hints;
  }
  CHECK(hints > 2000);
}

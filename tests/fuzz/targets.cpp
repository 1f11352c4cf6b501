#include "tests/fuzz/targets.hpp"

#include <cmath>
#include <cstdint>
#include <sstream>
#include <stdexcept>

#include "base/text.hpp"
#include "scenarios/language/press_figure.hpp"
#include "scenarios/layers/layers.hpp"
#include "scenarios/layers/parts.hpp"
#include "scenarios/layers/toml.hpp"
#include "scenarios/logs/import.hpp"
#include "scenarios/model/model.hpp"
#include "scenarios/tables/cells.hpp"
#include "scenarios/tables/table.hpp"

namespace giveortake::fuzz {
namespace {

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// Only an InputError is a refusal; anything else that is thrown is a finding.
template <class Read>
bool accepted(Read read) {
  try {
    read();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

Model checked(const std::string& toml, const Changes& changes = {}) {
  return check_scenario(resolve({"fuzz", toml}, changes, Resolver(Resolver::Reach::kCatalogue)), nullptr, true);
}

}  // namespace

void numbers(const std::string& bytes) {
  accepted([&] {
    const PressFigure figure = read_press_figure(bytes);
    require(figure.form == PressFigure::Form::kRange || figure.low == figure.high, "one figure has two ends");
  });
  for (const char* input : {"[inputs.x]", "[inputs.x]\nunit = 'USD/h'\nbounds = [0, inf]",
                            "[inputs.x]\nbounds = [0, 1]", "[inputs.x]\nunit = '%'"}) {
    accepted([&] {
      const Input x = checked(input, {.set = {"x=" + bytes}}).inputs[0];
      const double middle = x.distribution ? x.distribution->quantile(0.5) : x.constant.value();
      require(x.bounds.contains(middle), "a value lies outside its bounds");
    });
  }
}

void units(const std::string& bytes) {
  for (const char* wanted : {"t", "FLOP/s"}) accepted([&] { Unit::parse_as(bytes, Unit::parse(wanted)); });
  Unit unit;
  if (!accepted([&] { unit = Unit::parse(bytes); })) return;
  require(unit.converts_to(unit) && unit.in(unit) == 1, "a unit does not convert to itself");
  accepted([&] { require(Unit::parse(unit.tidied().str()).converts_to(unit), "a unit reads back as another"); });
}

void formulas(const std::string& bytes) {
  Scenario scenario = read_toml(
      "[inputs]\nx = '1 to 2'\nn = 3\nt = {value = 2, unit = 'h'}\n[outputs]\ny = 'x'\nz = 'y * t'", "fuzz");
  scenario.quantities[3].fields[Quantity::Key::kFormula] = bytes;
  accepted([&] {
    require(!check_scenario(scenario).evaluate(std::array{1.5, 3.0, 2.0}).empty(), "nothing was compiled");
  });
  scenario.quantities[3].fields[Quantity::Key::kFormula] = std::string("x");
  scenario.given = {{bytes}};
  accepted([&] {
    require(check_scenario(scenario).evidence.size() == 1, "a statement was dropped");
    require(accepted([&] { check_scenario(as_part(scenario, "part")); }), "a part's statement is refused");
  });
}

void scenarios(const std::string& bytes) {
  std::string printed;
  if (!accepted([&] { printed = write_toml(checked(decoded(bytes)).scenario); })) return;
  require(accepted([&] { checked(printed); }), "a printed scenario is refused");
}

void tables(const std::string& bytes) {
  Document table{"fuzz"};
  if (!accepted([&] { table.text = decoded(bytes); })) return;
  const WantedColumn wanted[] = {{"x", Unit()}, {"price", Unit::parse("USD/h")}};
  accepted([&] {
    std::vector<std::string> warnings;
    for (const double value : read_column(table, "price", wanted[1].unit, warnings))
      require(!std::isnan(value), "a cell was read as NaN");
  });
  accepted([&] { read_columns(table, wanted); });
  accepted([&] {
    TableReader reader(table, [](const TableReader::Row&) { return true; });
    if (!reader.found_header()) return;
    const CellReader cells(reader, std::array<std::size_t, 1>{0});
    for (TableReader::Row row; reader.next(row);)
      accepted([&] { return cells.as_value(row[0], Heading::read(reader.header()[0], wanted[1].unit)); });
  });
}

void logs(const std::string& bytes) {
  const std::string hourly = "Datetime (UTC),Intensity (g/kWh)\n2025-03-02 09:00,100\n2025-03-02 10:00,300\n";
  ImportRequest request{.logs = {"fuzz"}, .open = [&](const std::string& name) {
                          return std::make_shared<std::istringstream>(name == "fuzz" ? bytes : hourly);
                        }};
  request.time_zone = "+00:00";
  // By the length, so that each input is read only once.
  if (bytes.size() % 2 == 0) request.intensity = "hourly";
  std::string written;
  if (accepted([&] { written = import_logs(request).scenario; }))
    require(accepted([&] { read_toml(written, "fuzz"); }), "an imported scenario is not TOML");
}

}  // namespace giveortake::fuzz

#ifdef GIVEORTAKE_FUZZ_TARGET
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  giveortake::fuzz::GIVEORTAKE_FUZZ_TARGET(std::string(data, data + size));
  return 0;
}
#endif

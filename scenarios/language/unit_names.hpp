// What each unit is called. units.hpp puts names together.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace giveortake {

struct UnitName {
  std::string symbol;  // which find_unit reads back
  long double size = 1;
  std::string_view of;        // the unit that `size` counts; empty for a base unit
  std::size_t dimension = 0;  // of a base unit
  bool is_spelled = false;    // as a word, not a symbol
  std::string in_words;
};

/// A symbol in its own case, or words in any, singular or plural, with one space between them. Either may have a
/// prefix.
std::optional<UnitName> find_unit(std::string_view name);

/// For a name such as "pound", which the kind of quantity settles: its two meanings. Otherwise none.
std::vector<std::string> kinds_meant_by(std::string_view name);

/// For a name that find_unit lacks: every unit that it is in use for, or is one slip away from. A hint that left
/// one out could change the size of a figure.
std::vector<std::string> units_near(std::string_view name);

/// Those of them that differ from it in case alone, or that it is in use for.
std::vector<std::string> units_in_another_case(std::string_view name);

/// Such as a node or a core, whose hours are not those of a chip.
bool is_machine(std::string_view name);

/// Whether it has the shape of H100, MI300X or v5e.
bool is_chip_model(std::string_view name);

/// Without what a mass or a volume is of, which belongs to the label: "t CO2e" converts as "t" does.
std::string without_substance(std::string text);

}  // namespace giveortake

// How a value's percentages go with its bare numbers. 5% is a pure number, whatever the unit, and 5 is in the unit.
#pragma once

#include "scenarios/language/syntax.hpp"
#include "scenarios/language/units.hpp"

namespace giveortake {

struct Percentages {
  bool is_pure = false;                 // so that none of its numbers is in the unit
  std::vector<std::size_t> to_convert;  // otherwise, the terms that are pure numbers all the same
  std::vector<std::string> doubts;
};

/// `unit` is that of the bare numbers, and `is_written` after the value or else the input's. Throws InputError for
/// the likes of "2.5 + 10%" in dollars.
Percentages read_percentages(const Expression& value, const Constants& constants, const Unit& unit,
                             bool is_written);

}  // namespace giveortake

// Values that people write with more than one meaning.
#pragma once

#include "scenarios/language/syntax.hpp"
#include "scenarios/language/units.hpp"

namespace giveortake {

/// Throws InputError, with both readings, for the likes of "20-30%" and "1 to 5M".
void refuse_ambiguities(const Expression& value);

/// Warnings for the likes of "300K" in kelvin and "uniform(1, 5M)", where the suffix may well be meant as it is
/// read.
std::vector<std::string> doubts_about_suffixes(const Expression& value, const Unit& unit);

}  // namespace giveortake

// The words of a column's header, and what each may mean for the numbers under it.
#pragma once

#include <optional>
#include <span>

#include "scenarios/language/units.hpp"

namespace giveortake::header_words {

using Words = std::vector<std::string>;

struct Parts {
  std::string name;  // all that is outside brackets
  Words brackets;    // less an index, such as that of theta[3]
};

Parts parts_of(std::string_view header);
/// Split at spaces, punctuation and underscores, and at any of `also_at`.
Words words_of(std::string_view text, std::string_view also_at = {});
/// Split further, as Energy..MWh. and energyMWh need to be.
Words pieces_of(std::string text);
std::string joined(std::span<const std::string> words);

/// Of any kind; `wanted` only settles names with two.
std::optional<Unit> any_unit_in(const std::string& text, const Unit& wanted);
/// Only if it is of the wanted kind. "per day" is money per day, where money is wanted.
std::optional<Unit> unit_in(const std::string& text, const Unit& wanted);
/// The same for KW or g/kwh, as headers are often in one case, if only one way to mend the case fits.
std::optional<Unit> unit_in_any_case(const std::string& text, const Unit& wanted);
/// Of "millions" or "in thousands".
std::optional<Unit> multiplier_in(const std::string& text);

/// Such as "mean" or a year, which leave a unit beside them as it is.
bool is_qualifier(const std::string& word);
/// Such as "CPU" or "direct", which say what was measured.
bool is_subject(const std::string& word);
/// Such as "monthly".
bool is_period(const std::string& word);
/// Such as "M" or "000s".
bool is_like_a_multiplier(const std::string& word);
/// Whether it is a unit other than the wanted one or a part of that, or nearly one.
bool is_like_another_unit(const std::string& word, const Unit& wanted);

}  // namespace giveortake::header_words

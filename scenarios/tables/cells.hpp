// The meaning of a table's cells. Every table goes through here and through TableReader.
#pragma once

#include <span>

#include "scenarios/language/units.hpp"
#include "scenarios/tables/table_reader.hpp"

namespace giveortake {

/// "Price (USD/h)" is the name "Price" and the unit "USD/h".
std::pair<std::string_view, std::string_view> split_header(std::string_view header);

/// What to multiply by for numbers under `header`. Brackets that hold no unit are part of the name.
long double header_factor(std::string_view header, const Unit& unit);

/// A value, with the header's unit after it if that is needed.
std::string with_header_unit(const std::string& text, std::string_view header, const Unit& unit);

bool is_missing(std::string_view cell);
bool looks_numeric(std::string_view cell);

/// Throws InputError if a row that starts so is a total or a mean.
void refuse_summary(const std::string& first_cell);

/// Reads cells under one decimal mark for the whole table. Throws InputError rather than guess.
class CellReader {
 public:
  /// The mark is the first that a number proves, in these columns or, failing that, in any.
  CellReader(const TableReader& reader, std::span<const std::size_t> columns);

  /// Returns whether the cell is bare, so that the header's unit applies to it.
  bool read(const std::string& cell, const Unit& unit, double& value) const;

  /// A number, range or distribution, as --set takes it.
  [[nodiscard]] std::string as_value(const std::string& cell, std::string_view header, const Unit& unit) const;

 private:
  /// With a point for decimals.
  [[nodiscard]] std::string in_english(const std::string& cell) const;

  char delimiter_;
  char mark_ = 0;
};

}  // namespace giveortake

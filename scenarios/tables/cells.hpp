// The meaning of a table's cells. Every table goes through here and through TableReader.
#pragma once

#include <span>

#include "scenarios/tables/heading.hpp"
#include "scenarios/tables/table_reader.hpp"

namespace giveortake {

/// A value, with the header's unit after it if that is needed.
std::string with_header_unit(const std::string& text, const Heading& heading);

/// For a value such as 2/4, which may be a date or a range and not arithmetic: a warning. Otherwise nothing.
std::string doubt_about_cell(const std::string& cell);

bool is_missing(std::string_view cell);
bool looks_numeric(std::string_view cell);

/// Throws InputError if a row that starts so is a total or a mean.
void refuse_summary(const std::string& first_cell);

/// Reads cells under one decimal mark for the whole table. Throws InputError rather than guess.
class CellReader {
 public:
  /// The mark is the first that a number proves, in these columns or, failing that, in any.
  CellReader(const TableReader& reader, std::span<const std::size_t> columns);

  /// In the heading's wanted unit.
  [[nodiscard]] double number(const std::string& cell, const Heading& heading) const;

  /// A number, range or distribution, as --set takes it.
  [[nodiscard]] std::string as_value(const std::string& cell, const Heading& heading) const;

 private:
  /// With a point for decimals.
  [[nodiscard]] std::string in_english(const std::string& cell) const;

  char delimiter_;
  char mark_ = 0;
};

}  // namespace giveortake

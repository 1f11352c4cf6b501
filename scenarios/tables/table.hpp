#pragma once

#include <span>

#include "scenarios/language/units.hpp"
#include "scenarios/tables/table_reader.hpp"

namespace giveortake {

/// A column to look for. A header matches in any case, with spaces for underscores, and with a unit in brackets,
/// from which the numbers are converted.
struct WantedColumn {
  std::string name;
  Unit unit;

  [[nodiscard]] bool matches(std::string_view header) const;
};

/// An exact header wins over one that only matches. Throws InputError if there are two.
std::optional<std::size_t> position_of(const TableReader& reader, const WantedColumn& wanted);

/// The numbers in one column, or in the only one if `name` is empty. Blank and N/A cells are left out, with a
/// warning. Throws InputError rather than guess at a number.
std::vector<double> read_column(const Document& table, const std::string& name, const Unit& unit,
                                std::vector<std::string>& warnings);

/// Throws InputError if the headers show that the rows are not equally likely.
void refuse_weighted_draws(std::span<const std::string> headers, const std::string& origin);

struct FoundColumns {
  std::vector<std::vector<double>> values;  // for each wanted column; empty where the table lacks it
  std::vector<std::string> unused;          // the other headers
  std::vector<std::string> warnings;
};

/// Whichever of the wanted columns the table has. Every row must have a number in each.
FoundColumns read_columns(const Document& table, std::span<const WantedColumn> wanted);

}  // namespace giveortake

#pragma once

#include <string>
#include <variant>
#include <vector>

namespace giveortake {

using CsvCell = std::variant<std::string, double>;

/// A line of CSV. A number that is not finite is an empty cell, and text that a spreadsheet would run as a formula
/// gets an apostrophe before it.
std::string csv_line(const std::vector<CsvCell>& cells);

}  // namespace giveortake

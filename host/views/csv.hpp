#pragma once

#include "host/results/dataset.hpp"

namespace giveortake {

using CsvCell = std::variant<std::string, double>;
using RowSink = std::function<void(const std::vector<CsvCell>&)>;

/// A line of CSV. A number that is not finite is an empty cell, and text that a spreadsheet would run as a formula
/// gets an apostrophe before it.
std::string csv_line(const std::vector<CsvCell>& cells);

/// A header, and then a line for each figure that is defined: its array, its label along each dimension, its value
/// and its unit. Notes are left out.
void write_long_table(const Dataset& dataset, const RowSink& sink);

}  // namespace giveortake

#include "host/views/csv.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"

namespace giveortake {
namespace {

/// Such as -5, -1,200.5, -2e-3 or +4%, in which a spreadsheet finds no formula.
bool is_signed_number(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  std::string shape = lowercase(shape_of_digits(text));
  for (const char* part : {"e-#", "e+#", "e#"}) shape = replaced(shape, std::string("#") + part, "#");
  while (shape.ends_with(",#") || shape.ends_with(".#")) shape.resize(shape.size() - 2);
  return text.find('#') == std::string_view::npos &&
         (shape == "-#" || shape == "+#" || shape == "-" || shape == "-$#") && text.size() > 1;
}

std::string spelled(const CsvCell& cell) {
  if (const double* number = std::get_if<double>(&cell))
    return std::isfinite(*number) ? fmt::format("{}", *number) : "";
  std::string text = printable(std::get<std::string>(cell));
  if (trimmed(text).find_first_of("=+-@") == 0 && !is_signed_number(trimmed(text))) text.insert(0, "'");
  return text.find_first_of(",;\"") == std::string::npos ? text : '"' + replaced(text, "\"", "\"\"") + '"';
}

CsvCell as_cell(const std::string& text) { return text; }
CsvCell as_cell(double number) { return number; }
CsvCell as_cell(std::uint64_t count) { return static_cast<double>(count); }

}  // namespace

std::string csv_line(const std::vector<CsvCell>& cells) {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) line += (i > 0 ? "," : "") + spelled(cells[i]);
  return line + "\n";
}

void write_long_table(const Dataset& dataset, const RowSink& sink) {
  const auto is_figure = [](const Variable& variable) { return variable.measure != Measure::kNote; };
  std::vector<CsvCell> header{"array"};
  const auto column_of = [&](const std::string& dimension) {
    return std::ranges::find(header, CsvCell(dimension)) - header.begin();
  };
  for (const Variable& variable : dataset.variables) {
    for (const std::string& dimension : variable.dimensions) {
      if (is_figure(variable) && column_of(dimension) == std::ssize(header)) header.emplace_back(dimension);
    }
  }
  header.insert(header.end(), {"value", "unit"});
  sink(header);

  for (const Variable& variable : dataset.variables) {
    const std::vector<std::size_t> shape = dataset.shape_of(variable);
    for (std::size_t cell = 0; is_figure(variable) && cell < size_of(variable.values); ++cell) {
      std::vector<CsvCell> cells(header.size() - 2);
      cells[0] = variable.name;
      cells.push_back(std::visit([&](const auto& values) { return as_cell(values[cell]); }, variable.values));
      if (spelled(cells.back()).empty()) continue;
      for (std::size_t axis = shape.size(), rest = cell; axis-- > 0; rest /= shape[axis])
        cells[column_of(variable.dimensions[axis])] = dataset.label(variable.dimensions[axis], rest % shape[axis]);
      cells.emplace_back(dataset.unit_of(variable, cell));
      sink(cells);
    }
  }
}

}  // namespace giveortake

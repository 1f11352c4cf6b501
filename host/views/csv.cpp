#include "host/views/csv.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"

namespace giveortake {
namespace {

std::string spelled(const CsvCell& cell) {
  if (const double* number = std::get_if<double>(&cell))
    return std::isfinite(*number) ? fmt::format("{}", *number) : "";
  std::string text = printable(std::get<std::string>(cell));
  if (trimmed(text).find_first_of("=+-@") == 0) text.insert(0, "'");
  return text.find_first_of(",;\"") == std::string::npos ? text : '"' + replaced(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string csv_line(const std::vector<CsvCell>& cells) {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) line += (i > 0 ? "," : "") + spelled(cells[i]);
  return line + "\n";
}

}  // namespace giveortake

#include "scenarios/tables/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "scenarios/language/value.hpp"

namespace giveortake {
namespace {

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  constexpr std::size_t kLongestWord = 12;
  return cell.size() <= kLongestWord && (cell.empty() || !is_digit(cell[0])) &&
         std::ranges::count(words, lowercase(cell)) > 0;
}

/// Whichever of the point and the comma marks decimals, the other groups digits.
char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// The decimal mark that a number proves, or 0: "1,5" and "1.234,5" prove a comma, but "1,234" nothing.
char decimal_mark_of(std::string_view cell) {
  const std::size_t last = cell.find_last_of(".,");
  if (last == std::string_view::npos) return 0;
  const std::size_t first = cell.find_first_of(".,");
  if (first != last) return cell[first] != cell[last] ? cell[last] : other_mark(cell[last]);
  const std::size_t start = std::min(cell.find_first_of("0123456789"), last);
  const std::size_t end = std::min(cell.find_first_not_of("0123456789", last + 1), cell.size());
  const bool could_group = end - last == 4 && last > start && last - start <= 3 && cell[start] != '0' &&
                           !lowercase(cell.substr(end)).starts_with('e');
  return could_group ? '\0' : cell[last];
}

}  // namespace

std::pair<std::string_view, std::string_view> split_header(std::string_view header) {
  const std::size_t open = header.find_first_of("([");
  if (open == std::string_view::npos || !(header.ends_with(')') || header.ends_with(']'))) return {header, {}};
  return {trimmed(header.substr(0, open)), header.substr(open + 1, header.size() - open - 2)};
}

long double header_factor(std::string_view header, const Unit& unit) {
  const std::string_view text = split_header(header).second;
  Unit written;
  try {
    written = Unit::parse(text);
  } catch (const InputError&) {
    if (unit.is_dimensionless()) return 1;
    throw;
  }
  if (written.converts_to(unit)) return text.empty() ? 1 : written.in(unit);
  if (text.empty() || unit.is_dimensionless()) return 1;
  throw InputError(fmt::format("it is {}, but has to be {}", written.described(), unit.described()),
                   "correct the header, or choose another column");
}

bool is_missing(std::string_view cell) {
  return is_one_of(cell, {"", "-", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none"});
}

bool looks_numeric(std::string_view cell) {
  return cell.find_first_not_of("0123456789.,+-$% eE") == std::string_view::npos;
}

void refuse_summary(const std::string& first_cell) {
  if (is_one_of(first_cell, {"total", "totals", "total:", "grand total", "subtotal", "sum", "mean", "average"})) {
    throw InputError("this row is a summary (" + quoted_text(first_cell) + "), not data", "remove it");
  }
}

CellReader::CellReader(const TableReader& reader, std::span<const std::size_t> columns)
    : delimiter_(reader.delimiter()) {
  const auto proved = [](const std::string& cell) {
    return looks_numeric(cell) && std::ranges::count(cell, '.') < 2 ? decimal_mark_of(cell) : '\0';
  };
  char elsewhere = 0;
  TableReader ahead = reader;
  for (TableReader::Row row; mark_ == 0;) {
    try {
      if (!ahead.next(row)) break;
    } catch (const InputError&) {
      continue;  // it is reported when it is read
    }
    for (const std::size_t column : columns) mark_ = mark_ != 0 ? mark_ : proved(row[column]);
    for (const std::string& cell : row) elsewhere = elsewhere != 0 ? elsewhere : proved(cell);
  }
  // In a table with commas between cells, one in another column is more likely a list than a decimal.
  if (mark_ == 0 && elsewhere != delimiter_) mark_ = elsewhere;
}

std::string CellReader::in_english(const std::string& cell) const {
  std::string text = plain_typography(cell);
  const std::size_t separator = text.find_first_of(".,");
  const char own = decimal_mark_of(text);
  if (own != 0 && mark_ != 0 && own != mark_) {
    throw InputError(
        fmt::format("{} does not use '{}' for decimals, as earlier numbers do", quoted_text(cell), mark_),
        "use one decimal mark throughout");
  }
  const bool english = delimiter_ == ',' || (delimiter_ != ';' && text.find(',') == std::string::npos);
  if (separator != std::string::npos && own == 0 && mark_ == 0 && !english) {
    throw InputError(
        fmt::format("in {}, '{}' could mark decimals or thousands", quoted_text(cell), text[separator]),
        "save the table with commas between cells and points for decimals");
  }
  if ((mark_ != 0 ? mark_ : own) == ',') {
    for (char& c : text) c = c == ',' || c == '.' ? other_mark(c) : c;
  }
  return text;
}

bool CellReader::read(const std::string& cell, const Unit& unit, double& value) const {
  const char* end = cell.data() + cell.size();
  if (mark_ == '.' || cell.find('.') == std::string::npos) {
    const auto parsed = std::from_chars(cell.data(), end, value);
    if (parsed.ptr == end && parsed.ec == std::errc() && std::isfinite(value)) return true;
  }
  const std::string text = in_english(cell);
  const std::string_view digits =
      std::string_view(text).substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  const std::string_view tail =
      starts_with_number(digits) ? trimmed(digits.substr(scan_number(digits, true).length)) : "?";
  if (!tail.empty() && !is_letter(tail[0]) && !(tail.size() > 1 && tail[0] == '/' && is_letter(tail[1]))) {
    throw InputError(quoted_text(cell) + " is not a number", "correct the cell, or choose another column");
  }
  const Value parsed(text);
  value = parsed.constant(unit);
  return !parsed.written_unit() && text.find('%') == std::string::npos;
}

std::string CellReader::as_value(const std::string& cell, std::string_view header, const Unit& unit) const {
  std::string text = replaced(plain_typography(cell), "\u2013", " to ");
  if (text.find('(') == std::string::npos) {
    const std::size_t to = text.find(" to ");
    text = to == std::string::npos ? in_english(text)
                                   : in_english(text.substr(0, to)) + " to " + in_english(text.substr(to + 4));
  } else if (mark_ == ',' && text.find('.') == std::string::npos) {
    for (std::size_t i = 1; i + 1 < text.size(); ++i) {
      if (text[i] != ',' || !is_digit(text[i - 1]) || !is_digit(text[i + 1])) continue;
      throw InputError(fmt::format("in {}, a comma could mark decimals or part two numbers", quoted_text(cell)),
                       "inside brackets, use points for decimals and a space after each comma");
    }
  }
  return with_header_unit(text, header, unit);
}

std::string with_header_unit(const std::string& text, std::string_view header, const Unit& unit) {
  const bool takes_unit =
      header_factor(header, unit) != 1 && !Value(text).written_unit() && text.find('%') == std::string::npos;
  return takes_unit ? fmt::format("{} [{}]", text, split_header(header).second) : text;
}

}  // namespace giveortake

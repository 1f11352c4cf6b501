#include "scenarios/tables/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/read_double.hpp"
#include "base/text.hpp"
#include "scenarios/language/value.hpp"

namespace giveortake {
namespace {

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  constexpr std::size_t kLongestWord = 48;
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

bool is_date(std::string_view cell) {
  const std::string shape = shape_of_digits(cell.substr(0, cell.find_first_of(" T")));
  if (shape == "#/#/#" || shape == "#-#-#") return true;
  if (shape_of_digits(cell) != "#/#" && shape_of_digits(cell) != "#-#") return false;
  const std::size_t mark = cell.find_first_of("/-");
  const auto is_year = [](std::string_view text) { return std::abs(as_year(text).value_or(0) - 2000) < 100; };
  return (is_year(cell.substr(0, mark)) && cell.size() - mark <= 3) ||
         (is_year(cell.substr(mark + 1)) && mark <= 2);
}

/// What a spreadsheet means by them is not the arithmetic that they spell.
void refuse_lookalikes(const std::string& cell) {
  if (is_date(cell))
    throw InputError(quoted_text(cell) + " is a date, not a number",
                     "a spreadsheet may have made it one; retype it, and format the column as numbers");
  const std::size_t close = cell.find(')');
  if (!cell.starts_with('(') || close == std::string::npos) return;
  const std::string_view inside = trimmed(std::string_view(cell).substr(1, close - 1));
  const bool has_arithmetic = cell.find_first_of("+-*^(", 1) != std::string::npos ||
                              inside.find(" to ") != std::string::npos ||
                              shape_of_digits(cell).find("/#") != std::string::npos;
  if (starts_with_number(inside) && !has_arithmetic) {
    throw InputError(
        fmt::format("{0} could be -{1}, as accounts write it, or {1}", quoted_text(cell), shortened(inside, 40)),
        "write it with a minus sign, or with no brackets");
  }
}

/// Nothing if the value says its own unit. Under "(billions)", 70B is 70 billion still.
std::optional<Unit> header_unit_for(const Value& value, const std::string& text, const Heading& heading) {
  if (value.written_unit() || text.find('%') != std::string::npos) return std::nullopt;
  if (!value.has_multiplier()) return heading.own;
  const Unit money = Unit::parse(heading.own.currency());  // not M$
  return !money.is_dimensionless() && money.converts_to(heading.own) ? money : heading.own.without_multiplier();
}

/// As R and spreadsheets write them.
std::optional<int> truth_in(std::string_view cell) {
  if (is_one_of(cell, {"true"})) return 1;
  return is_one_of(cell, {"false"}) ? std::optional(0) : std::nullopt;
}

}  // namespace

bool is_missing(std::string_view cell) {
  // The last are what nvidia-smi prints in place of a reading.
  return is_one_of(cell, {"", "-", "\u2013", "\u2014", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "[n/a]",
                          "[not supported]", "[unknown error]", "[gpu requires reset]", "[gpu is lost]",
                          "[insufficient permissions]", "[function not found]",
                          "[requested functionality has been deprecated]"});
}

std::string doubt_about_cell(const std::string& cell) {
  const std::string shape = shape_of_digits(cell);
  if (shape == "#/#") return quoted_text(cell) + " is read as a division, though it could be a date";
  return shape == "#-#" ? quoted_text(cell) + " is read as a subtraction; a range is written with 'to'" : "";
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

double CellReader::number(const std::string& cell, const Heading& heading) const {
  const char* end = cell.data() + cell.size();
  const bool point_marks_decimals = mark_ == '.' || (mark_ == 0 && delimiter_ != ';');
  if (double value = 0; point_marks_decimals || cell.find('.') == std::string::npos) {
    const auto parsed = read_double(cell.data(), end, value);
    if (parsed.ptr == end && parsed.ec == std::errc() && std::isfinite(value))
      return static_cast<double>(value * heading.factor);
  }
  refuse_lookalikes(cell);
  if (const std::optional<int> truth = truth_in(cell)) return *truth;
  if (scan_duration(cell)) return Value(cell).constant(heading.wanted);
  const std::string text = in_english(cell);
  const std::string_view digits =
      std::string_view(text).substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  const std::string_view tail =
      starts_with_number(digits) ? trimmed(digits.substr(scan_number(digits, true).length)) : "?";
  if (!tail.empty() && !is_letter(tail[0]) && !starts_with_currency_sign(tail) &&
      !(tail.size() > 1 && tail[0] == '/' && is_letter(tail[1]))) {
    throw InputError(quoted_text(cell) + " is not a number", "correct the cell, or choose another column");
  }
  return Value(with_header_unit(text, heading)).constant(heading.wanted);
}

std::string CellReader::as_value(const std::string& cell, const Heading& heading) const {
  refuse_lookalikes(cell);
  if (const std::optional<int> truth = truth_in(cell)) return std::to_string(*truth);
  std::string text = replaced(plain_typography(cell), "\u2013", " to ");
  if (scan_duration(text)) return text;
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
  return with_header_unit(text, heading);
}

std::string with_header_unit(const std::string& text, const Heading& heading) {
  if (heading.factor == 1 && !(heading.has_unit && starts_with_currency_sign(text))) return text;
  const std::optional<Unit> own = header_unit_for(Value(text), text, heading);
  return own ? fmt::format("{} [{}]", text, own->str().empty() ? "1" : own->str()) : text;
}

}  // namespace giveortake

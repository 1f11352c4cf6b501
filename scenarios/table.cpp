#include "scenarios/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "scenarios/csv.hpp"
#include "scenarios/text.hpp"
#include "scenarios/value.hpp"

namespace giveortake {
namespace {

using Row = CsvReader::Row;

/// "Price (USD/h)" is the name "Price" and the unit "USD/h".
std::pair<std::string_view, std::string_view> split_header(std::string_view header) {
  const std::size_t open = header.find_first_of("([");
  if (open == std::string_view::npos || !(header.ends_with(')') || header.ends_with(']'))) return {header, {}};
  return {trimmed(header.substr(0, open)), header.substr(open + 1, header.size() - open - 2)};
}

std::string comparable(std::string_view name) {
  std::string letters = lowercase(plain_typography(name));
  std::erase_if(letters, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '\n' || c == '\r'; });
  return letters;
}

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  constexpr std::size_t kLongestWord = 12;
  return cell.size() <= kLongestWord && (cell.empty() || !is_digit(cell[0])) &&
         std::ranges::count(words, lowercase(cell)) > 0;
}

bool is_missing(std::string_view cell) {
  return is_one_of(cell, {"", "-", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none"});
}

/// The decimal mark that a number proves, or 0: "1,5" and "1.234,5" prove a comma, but "1,234" nothing.
char decimal_mark_of(std::string_view cell) {
  const std::size_t last = cell.find_last_of(".,");
  if (last == std::string_view::npos) return 0;
  const std::size_t first = cell.find_first_of(".,");
  if (first != last) return cell[first] != cell[last] ? cell[last] : static_cast<char>('.' + ',' - cell[last]);
  const std::size_t start = std::min(cell.find_first_of("0123456789"), last);
  const std::size_t end = std::min(cell.find_first_not_of("0123456789", last + 1), cell.size());
  const bool could_group = end - last == 4 && last > start && last - start <= 3 && cell[start] != '0' &&
                           !lowercase(cell.substr(end)).starts_with('e');
  return could_group ? '\0' : cell[last];
}

bool looks_numeric(std::string_view cell) {
  return cell.find_first_not_of("0123456789.,+-$% eE") == std::string_view::npos;
}

/// Reads cells under one decimal mark for the whole table.
class CellReader {
 public:
  explicit CellReader(CsvReader reader) : delimiter_(reader.delimiter()) {
    for (Row row; mark_ == 0 && reader.next(row);) {
      for (const std::string& cell : row) {
        if (mark_ == 0 && looks_numeric(cell) && std::ranges::count(cell, '.') < 2) mark_ = decimal_mark_of(cell);
      }
    }
  }

  /// Returns whether the cell is bare, so that the header's unit applies to it.
  bool read(const std::string& cell, const Unit& unit, double& value) const {
    const char* end = cell.data() + cell.size();
    if (mark_ == '.' || cell.find('.') == std::string::npos) {
      const auto parsed = std::from_chars(cell.data(), end, value);
      if (parsed.ptr == end && parsed.ec == std::errc() && std::isfinite(value)) return true;
    }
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
      for (char& c : text) c = c == ',' || c == '.' ? static_cast<char>('.' + ',' - c) : c;
    }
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

 private:
  char delimiter_;
  char mark_ = 0;
};

/// What to multiply by for numbers under `header`. Brackets that hold no unit are part of the name.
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

struct Column {
  std::size_t position;
  const WantedColumn* wanted;
  std::vector<double>* values;
  long double factor = 1;
};

/// Returns the number of missing cells that were skipped.
std::size_t read_rows(CsvReader& reader, std::vector<Column> columns, bool skip_missing) {
  const auto subject = [&](const Column& column) {
    return "column " + quoted_text(reader.header()[column.position]);
  };
  for (Column& column : columns) {
    column.factor = blaming(reader.place(), subject(column),
                            [&] { return header_factor(reader.header()[column.position], column.wanted->unit); });
  }
  const CellReader cells(reader);
  std::size_t missing = 0;
  for (Row row; reader.next(row);) {
    if (is_one_of(row[0], {"total", "totals", "total:", "grand total", "subtotal", "sum", "mean", "average"})) {
      throw InputError("this row is a summary (" + quoted_text(row[0]) + "), not data", "remove it",
                       reader.place());
    }
    for (const Column& column : columns) {
      const std::string& cell = row[column.position];
      if (skip_missing && is_missing(cell)) {
        ++missing;
        continue;
      }
      try {
        if (is_missing(cell)) throw InputError("the number is missing", "fill it in, or remove the row");
        double& value = column.values->emplace_back();
        if (cells.read(cell, column.wanted->unit, value)) value = static_cast<double>(value * column.factor);
      } catch (const InputError&) {
        blaming(reader.place(), subject(column), [] { throw; });
      }
    }
  }
  if (columns[0].values->empty())
    throw InputError(subject(columns[0]) + " has no numbers", "add rows below the header", {reader.place().origin});
  return missing;
}

std::optional<std::size_t> position_of(const CsvReader& reader, const WantedColumn& wanted) {
  const Row& header = reader.header();
  const bool has_exact = std::ranges::count(header, wanted.name) > 0;
  const auto matches = [&](const std::string& cell) {
    return has_exact ? cell == wanted.name : wanted.matches(cell);
  };
  const auto count = std::ranges::count_if(header, matches);
  if (count > 1)
    throw InputError("more than one column is headed " + quoted_text(wanted.name), "rename or remove all but one",
                     reader.place());
  if (count == 0) return std::nullopt;
  return std::ranges::find_if(header, matches) - header.begin();
}

}  // namespace

bool WantedColumn::matches(std::string_view header) const {
  return comparable(header) == comparable(name) || comparable(split_header(header).first) == comparable(name);
}

void WantedColumn::convert(std::string_view header, std::vector<double>& values) const {
  const long double factor = header_factor(header, unit);
  for (double& value : values) value = static_cast<double>(value * factor);
}

std::vector<double> read_column(const Document& table, const std::string& name, const Unit& unit,
                                std::vector<std::string>& warnings) {
  const WantedColumn wanted{name, unit};
  CsvReader reader(table, [&](const Row& row) {
    return std::ranges::any_of(
        row, [&](const std::string& cell) { return name.empty() ? !looks_numeric(cell) : wanted.matches(cell); });
  });
  if (name.empty() && (reader.header().size() != 1 || !reader.found_header())) {
    throw InputError(quoted_text(table.origin) + " is not one column with a header",
                     "give it a header row, and choose from it with column=\"name\"");
  }
  if (!reader.found_header())
    throw InputError(quoted_text(table.origin) + " has no column " + quoted_text(name),
                     suggestion(name, reader.header()));
  std::vector<double> values;
  const std::size_t missing =
      read_rows(reader, {{name.empty() ? 0 : *position_of(reader, wanted), &wanted, &values}}, true);
  if (missing > 0) {
    warnings.push_back(fmt::format("{}: {} of {} rows have no number in {} and are left out", table.origin, missing,
                                   missing + values.size(), quoted_text(name)));
  }
  return values;
}

FoundColumns read_columns(const Document& table, std::span<const WantedColumn> wanted) {
  CsvReader reader(table, [&](const Row& row) {
    return std::ranges::any_of(row, [&](const std::string& cell) {
      return !looks_numeric(cell) &&
             std::ranges::any_of(wanted, [&](const WantedColumn& column) { return column.matches(cell); });
    });
  });
  FoundColumns found{std::vector<std::vector<double>>(wanted.size()), reader.header()};
  std::vector<Column> columns;
  for (std::size_t i = 0; i < wanted.size() && reader.found_header(); ++i) {
    const auto position = position_of(reader, wanted[i]);
    // A column headed L is not also l's, where both are wanted.
    const auto owner =
        position ? std::ranges::find(wanted, reader.header()[*position], &WantedColumn::name) : wanted.end();
    if (position && (owner == wanted.end() || &*owner == &wanted[i])) {
      columns.push_back({*position, &wanted[i], &found.values[i]});
      found.unused[*position].clear();
    }
  }
  std::erase(found.unused, "");
  if (!columns.empty()) read_rows(reader, std::move(columns), false);
  return found;
}

}  // namespace giveortake

#include "scenarios/tables/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "scenarios/tables/cells.hpp"

namespace giveortake {
namespace {

using Row = TableReader::Row;

std::string comparable(std::string_view name) {
  std::string letters = lowercase(plain_typography(name));
  std::erase_if(letters, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '\n' || c == '\r'; });
  return letters;
}

struct Column {
  std::size_t position;
  const WantedColumn* wanted;
  std::vector<double>* values;
  std::string_view input;  // if the column was found by its name
  Heading heading;
};

/// Returns the number of missing cells that were skipped.
std::size_t read_rows(TableReader& reader, std::vector<Column> columns, bool skip_missing,
                      std::vector<std::string>& warnings) {
  const auto subject = [&](const Column& column) {
    return "column " + quoted_text(reader.header()[column.position]);
  };
  refuse_weighted_draws(reader.header(), reader.place().origin);
  std::ranges::copy(reader.warnings(), std::back_inserter(warnings));
  for (Column& column : columns) {
    column.heading = blaming(reader.place(), subject(column), [&] {
      return Heading::read(reader.header()[column.position], column.wanted->unit, column.input);
    });
    if (!column.heading.doubt.empty())
      warnings.push_back(fmt::format("{}: {}: {}", reader.place().origin, subject(column), column.heading.doubt));
  }
  std::vector<std::size_t> positions(columns.size());
  std::ranges::transform(columns, positions.begin(), &Column::position);
  const CellReader cells(reader, positions);
  std::size_t missing = 0;
  for (Row row; reader.next(row);) {
    blaming(reader.place(), "", [&] { refuse_summary(row[0]); });
    for (const Column& column : columns) {
      const std::string& cell = row[column.position];
      if (skip_missing && is_missing(cell)) {
        ++missing;
        continue;
      }
      try {
        if (is_missing(cell)) throw InputError("the number is missing", "fill it in, or remove the row");
        column.values->push_back(cells.number(cell, column.heading));
      } catch (const InputError&) {
        blaming(reader.place(), subject(column), [] { throw; });
      }
    }
  }
  if (columns[0].values->empty())
    throw InputError(subject(columns[0]) + " has no numbers", "add rows below the header", {reader.place().origin});
  return missing;
}

}  // namespace

std::optional<std::size_t> position_of(const TableReader& reader, const WantedColumn& wanted) {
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

bool WantedColumn::matches(std::string_view header) const {
  if (header.ends_with("__")) return header == name;  // Stan's energy__ is its sampler's, and no one's input
  return comparable(header) == comparable(name) ||
         comparable(name_in(plain_typography(header))) == comparable(name);
}

void refuse_weighted_draws(std::span<const std::string> headers, const std::string& origin) {
  if (std::ranges::count(headers, ".log_weight") == 0) return;
  throw InputError("its draws are weighted, by the column '.log_weight', and here each row counts once",
                   "resample them first, as posterior::resample_draws does in R", {origin});
}

std::vector<double> read_column(const Document& table, const std::string& name, const Unit& unit,
                                std::vector<std::string>& warnings) {
  const WantedColumn wanted{name, unit};
  TableReader reader(table, [&](const Row& row) {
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
      read_rows(reader, {{name.empty() ? 0 : *position_of(reader, wanted), &wanted, &values}}, true, warnings);
  if (missing > 0) {
    warnings.push_back(fmt::format("{}: {} of {} rows have no number in {} and are left out", table.origin, missing,
                                   missing + values.size(), quoted_text(name)));
  }
  return values;
}

FoundColumns read_columns(const Document& table, std::span<const WantedColumn> wanted) {
  TableReader reader(table, [&](const Row& row) {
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
      columns.push_back({*position, &wanted[i], &found.values[i], wanted[i].name});
      found.unused[*position].clear();
    }
  }
  std::erase(found.unused, "");
  if (!columns.empty()) read_rows(reader, std::move(columns), false, found.warnings);
  return found;
}

}  // namespace giveortake

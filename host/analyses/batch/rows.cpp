#include "host/analyses/batch/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/lookup.hpp"
#include "scenarios/layers/catalogue.hpp"
#include "scenarios/model/formulas.hpp"
#include "scenarios/tables/cells.hpp"
#include "scenarios/tables/table.hpp"

namespace giveortake {
namespace {

using Cells = TableReader::Row;

struct Column {
  enum class Role { kName, kYear, kCatalogue, kValue };
  std::string target;
  Role role;
  std::size_t position = 0;
  Unit unit;
  Heading heading;
};

/// Everything that a column can stand for. The scenario's own names come first, so they win.
std::vector<Column> possible_columns(const Scenario& scenario) {
  std::vector<Column> all;
  std::set<std::string> seen;
  const auto add = [&](const std::string& target, Column::Role role, const Unit& unit = {}) {
    if (seen.insert(target).second) all.push_back({target, role, 0, unit});
  };
  for (const Quantity& quantity : scenario.quantities)
    add(quantity.name, Column::Role::kValue, declared_unit(quantity));
  for (const Quantity& quantity : scenario.quantities)
    add(quantity.name.substr(quantity.name.rfind('.') + 1), Column::Role::kValue, declared_unit(quantity));
  add("name", Column::Role::kName);
  add("as_of", Column::Role::kYear);
  for (const BundledFile& file : bundled_files()) {
    if (const std::size_t slash = file.name.find('/'); slash != std::string::npos)
      add(std::string(file.name.substr(0, slash)), Column::Role::kCatalogue);
  }
  return all;
}

/// By name or alias within the folder, perhaps with a year after an @.
std::string catalogue_entry(const std::string& folder, const std::string& cell) {
  const std::size_t at = std::min(cell.rfind('@'), cell.size());
  const std::string name = plain_typography(cell.substr(0, at));
  for (const std::string& candidate : {folder + "/" + name, name}) {
    const BundledFile* file = find_bundled(candidate);
    if (file != nullptr && file->name.starts_with(folder + "/")) return std::string(file->name) + cell.substr(at);
  }
  std::vector<std::string> names;
  for (const BundledFile& file : bundled_files()) {
    if (file.name.starts_with(folder + "/")) names.emplace_back(file.name.substr(folder.size() + 1));
  }
  const std::string near = closest(name, names);
  throw InputError(fmt::format("the catalogue has no {} {}", folder, quoted_text(cell)),
                   near.empty() ? "see 'giveortake list " + folder + "/'" : "did you mean '" + near + "'?");
}

/// A year, or a date with exactly one run of four digits.
int year_in(const std::string& cell) {
  // A spreadsheet may have grouped its digits.
  const bool is_grouped = cell.size() == 5 && std::string_view(",. ").find(cell[1]) != std::string_view::npos;
  if (const std::optional<int> year = is_grouped ? as_year(cell[0] + cell.substr(2)) : std::nullopt) return *year;
  std::vector<int> years;
  for (std::size_t start = 0, end = 0; start < cell.size(); start = end + 1) {
    end = std::min(cell.find_first_not_of("0123456789", start), cell.size());
    if (const std::optional<int> year = as_year(std::string_view(cell).substr(start, end - start)))
      years.push_back(*year);
  }
  if (years.size() != 1)
    throw InputError(quoted_text(cell) + " is not a year",
                     "write a year such as 2023, or a date such as 2023-07-18");
  return years[0];
}

/// Counted before any is stored, so that too many cost no memory.
void require_few_enough_rows(TableReader reader) {
  constexpr std::size_t kMostRows = 1 << 20;  // as many as a spreadsheet holds
  Cells cells;
  for (std::size_t rows = 0; rows <= kMostRows; ++rows) {
    try {
      if (!reader.next(cells)) return;
    } catch (const InputError&) {
      continue;  // it is reported when it is read
    }
  }
  throw InputError(fmt::format("the table passes the limit of {} rows", kMostRows), "split it", reader.place());
}

class Reader {
 public:
  Reader(const Request& request, const Scenario& scenario)
      : possible_(possible_columns(scenario)),
        mapped_(read_mappings(request.columns)),
        table_(request.table, [&](const Cells& row) { return is_header(row); }),
        notes_{.warnings = table_.warnings()} {
    for (const auto& [header, column] : mapped_) add_column(column, require_position(header, "--column"));
    for (std::size_t i = 0; i < header().size(); ++i) {
      const Column* column =
          std::ranges::count(columns_, i, &Column::position) == 0 ? column_for(header()[i]) : nullptr;
      // A mapping replaces the column that has the name by nature.
      if (column != nullptr &&
          std::ranges::none_of(mapped_, [&](const auto& entry) { return entry.second.target == column->target; }))
        add_column(*column, i);
    }
    for (const std::string& name : request.carry) {
      const std::size_t position = require_position(name, "--carry");
      if (std::ranges::count(carried_, position) == 0) carried_.push_back(position);
    }
    if (std::ranges::all_of(columns_, [](const Column& column) { return column.role == Column::Role::kName; })) {
      throw InputError("no column is named after an input, a catalogue folder or as_of",
                       "map a header with --column, as in --column 'HEADER=NAME'", table_.place());
    }
    for (const Column& column : columns_) warn_if_overruled(request.changes, column);
  }

  TableNotes read(const std::function<void(RowAsRead)>& use) {
    require_few_enough_rows(table_);
    for (std::size_t i = 0; i < header().size(); ++i) {
      if (!header()[i].empty() && std::ranges::count(columns_, i, &Column::position) == 0 &&
          std::ranges::count(carried_, i) == 0)
        notes_.unused.push_back(header()[i]);
    }
    std::vector<std::size_t> numeric;
    for (const Column& column : columns_) {
      if (column.role == Column::Role::kValue) numeric.push_back(column.position);
    }
    const CellReader numbers(table_, numeric);
    bool has_rows = false;
    for (Cells cells;; has_rows = true) {
      RowAsRead row;
      try {
        if (!table_.next(cells)) break;
        read_cells(cells, numbers, row);
      } catch (const InputError& error) {
        row.described.error = error.with_hint();
      }
      label(cells, row.described);
      describe_changes(row.changes, row.described);
      use(std::move(row));
    }
    if (!has_rows)
      throw InputError("there are no rows below the header", "add one row for each run", {table_.place().origin});
    return notes_;
  }

 private:
  [[nodiscard]] const Cells& header() const { return table_.header(); }

  [[nodiscard]] const Column* column_for(const std::string& cell) const {
    auto found = std::ranges::find(possible_, cell, &Column::target);
    if (found == possible_.end())
      found = std::ranges::find_if(possible_,
                                   [&](const Column& column) { return WantedColumn{column.target}.matches(cell); });
    return found == possible_.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool is_header(const Cells& row) const {
    return std::ranges::any_of(row, [&](const std::string& cell) {
      if (!mapped_.empty()) return WantedColumn{mapped_[0].first}.matches(cell);
      return !cell.empty() && column_for(cell) != nullptr;
    });
  }

  [[nodiscard]] std::vector<std::pair<std::string, Column>> read_mappings(
      const std::vector<ColumnMapping>& mappings) const {
    std::vector<std::pair<std::string, Column>> mapped;
    for (const auto& [header, target, place] : mappings)
      mapped.emplace_back(header,
                          item_named(possible_, &Column::target, target, "a column cannot stand for", place));
    return mapped;
  }

  [[nodiscard]] std::size_t require_position(const std::string& name, const char* option) const {
    if (const std::optional<std::size_t> position = position_of(table_, {name})) return *position;
    throw InputError("the table has no column " + quoted_text(name), suggestion(name, header()), {option});
  }

  void add_column(Column column, std::size_t position) {
    if (const auto twin = std::ranges::find(columns_, column.target, &Column::target); twin != columns_.end()) {
      throw InputError(fmt::format("both {} and {} give '{}'", quoted_text(header()[twin->position]),
                                   quoted_text(header()[position]), column.target),
                       "rename or remove one", table_.place());
    }
    const std::string subject = "column " + quoted_text(header()[position]);
    if (column.role == Column::Role::kValue)
      column.heading = blaming(table_.place(), subject,
                               [&] { return Heading::read(header()[position], column.unit, column.target); });
    if (!column.heading.doubt.empty()) warn(table_.place().origin, subject + ": " + column.heading.doubt);
    column.position = position;
    columns_.push_back(std::move(column));
  }

  void warn(const std::string& place, const std::string& warning) {
    constexpr std::size_t kMostWarnings = 20;
    if (notes_.warnings.size() < kMostWarnings) notes_.warnings.push_back(place + ": " + warning);
    if (notes_.warnings.size() == kMostWarnings)
      notes_.warnings.emplace_back("further warnings about the table are left out");
  }

  void warn_if_overruled(const Changes& changes, const Column& column) {
    std::vector<std::string> options;
    for (const Assignment& assignment : changes.set) {
      const std::string& name = assignment.name.text;
      if (column.role == Column::Role::kValue &&
          (name == column.target || name.ends_with("." + column.target) || column.target.ends_with("." + name)))
        options.push_back(fmt::format("--set {}={}", name, assignment.value.text));
    }
    for (const std::string& layer : changes.with) {
      const BundledFile* file = find_bundled(layer.substr(0, layer.rfind('@')));
      if (column.role == Column::Role::kCatalogue && file != nullptr && file->name.starts_with(column.target + "/"))
        options.push_back("--with " + layer);
    }
    if (column.role == Column::Role::kYear && changes.as_of)
      options.push_back(fmt::format("--as-of {}", *changes.as_of));
    for (const std::string& option : options) {
      warn(table_.place().origin, fmt::format("the column {} wins over {}, which counts only where a cell is empty",
                                              quoted_text(header()[column.position]), option));
    }
  }

  void read_cells(const Cells& cells, const CellReader& numbers, RowAsRead& row) {
    refuse_summary(cells[0]);
    for (const Column& column : columns_) {
      const std::string& cell = cells[column.position];
      if (column.role == Column::Role::kName) continue;
      if (is_missing(cell)) {
        row.described.fell_back.push_back(column.target);
        continue;
      }
      const std::string& heading = header()[column.position];
      blaming(table_.place(), "column " + quoted_text(heading), [&] {
        if (column.role == Column::Role::kYear) row.changes.as_of = year_in(cell);
        if (column.role == Column::Role::kCatalogue)
          row.changes.with.push_back(catalogue_entry(column.target, cell));
        if (column.role != Column::Role::kValue) return;
        const std::string value = table_.holds_number(column.position) ? with_header_unit(cell, column.heading)
                                                                       : numbers.as_value(cell, column.heading);
        if (const std::string doubt = doubt_about_cell(cell); !doubt.empty()) warn(table_.place().str(), doubt);
        row.changes.set.emplace_back(column.target, value, table_.place().str());
      });
    }
  }

  static void describe_changes(const Changes& changes, BatchRow& row) {
    row.with = changes.with;
    for (const Assignment& assignment : changes.set)
      row.set.push_back(assignment.name.text + "=" + assignment.value.text);
    if (changes.as_of) row.set.push_back(fmt::format("as_of={}", *changes.as_of));
  }

  void label(const Cells& cells, BatchRow& row) const {
    const auto cell = [&](std::size_t position) { return position < cells.size() ? cells[position] : ""; };
    row.line = static_cast<std::uint64_t>(table_.place().line);
    const auto name = std::ranges::find(columns_, Column::Role::kName, &Column::role);
    if (name != columns_.end()) row.name = cell(name->position);
    if (row.name.empty()) row.name = fmt::format("line {}", row.line);
    for (const std::size_t position : carried_) row.carried.emplace_back(header()[position], cell(position));
  }

  std::vector<Column> possible_;
  std::vector<std::pair<std::string, Column>> mapped_;  // by header
  TableReader table_;
  TableNotes notes_;
  std::vector<Column> columns_;
  std::vector<std::size_t> carried_;
};

}  // namespace

TableNotes read_runs(const Request& request, const Scenario& scenario, const std::function<void(RowAsRead)>& use) {
  return Reader(request, scenario).read(use);
}

}  // namespace giveortake

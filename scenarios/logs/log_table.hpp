#pragma once

#include <iosfwd>

#include "scenarios/logs/time_zone.hpp"
#include "scenarios/logs/timestamp.hpp"
#include "scenarios/tables/cells.hpp"

namespace giveortake {

struct LogColumn {
  std::optional<std::size_t> position;  // none if the table lacks it
  Heading heading;

  explicit operator bool() const { return position.has_value(); }
};

/// How a table's times become instants.
struct LogClock {
  std::optional<TimeZone> zone;  // of times that have no offset
  /// If not empty, a time in no known zone is refused with this hint. Otherwise it is taken as the clock shows it.
  std::string if_zone_is_unknown;
};

/// A table of any length, which goes through TableReader a megabyte at a time. Its decimal mark, and the order of
/// its days and months, are those that the first megabyte proves. Whatever reads a cell throws InputError.
class LogTable {
 public:
  using Row = TableReader::Row;

  LogTable(const std::string& origin, std::istream& bytes, const std::function<bool(const Row&)>& is_header,
           LogClock clock);
  LogTable(const LogTable&) = delete;
  LogTable& operator=(const LogTable&) = delete;

  [[nodiscard]] TableReader& reader() { return reader_; }
  [[nodiscard]] LogClock& clock() { return clock_; }
  [[nodiscard]] const std::string& origin() const { return piece_.origin; }
  [[nodiscard]] std::uint64_t rows_read() const { return rows_read_; }

  /// The first of these that the table has.
  [[nodiscard]] LogColumn column(std::initializer_list<const char*> names) const;
  LogColumn numbers(std::initializer_list<const char*> names, const char* unit);
  LogColumn numbers_at(std::optional<std::size_t> position, const char* unit, const char* own_name = "");
  LogColumn times(LogColumn column);

  /// Calls `read_row` for each row. An InputError that it throws is given the row's line.
  void for_each_row(const std::function<void()>& read_row);

  // Of the row being read. A column that the table lacks has empty cells.
  [[nodiscard]] const Row& row() const { return row_; }
  [[nodiscard]] const std::string& text(const LogColumn& column) const;
  /// Nothing if it is missing. It is refused if it is negative.
  std::optional<double> number(const LogColumn& column);
  double time(const LogColumn& column);
  /// Whether the file stops within this row, with no line ending.
  [[nodiscard]] bool is_unfinished() const;

 private:
  bool read_piece();
  const Document& first_piece();

  std::istream& bytes_;
  std::string unread_;  // what follows the last whole row of a piece
  Document piece_;
  std::function<bool(const Row&)> is_header_;
  TableReader reader_;
  LogClock clock_;
  std::vector<std::size_t> numeric_;
  std::optional<CellReader> cells_;
  DateReader dates_;
  Row row_;
  std::uint64_t rows_read_ = 0;
};

}  // namespace giveortake

#include "scenarios/logs/log_table.hpp"

#include <algorithm>
#include <istream>

#include "base/text.hpp"
#include "scenarios/layers/resolver.hpp"
#include "scenarios/tables/table.hpp"

namespace giveortake {
namespace {

constexpr std::size_t kPieceBytes = 1 << 20;

/// Where the last line that ends before `limit` ends, or 0. A UTF-16 line feed has a zero byte to one side.
std::size_t last_line_end(std::string_view bytes, std::size_t limit, bool is_wide) {
  bytes = bytes.substr(0, limit - 1);  // a CR at the very end may have its LF to come
  std::size_t at = is_wide ? bytes.rfind(std::string_view("\n\0", 2)) : bytes.rfind('\n');
  if (at == std::string_view::npos && !is_wide) at = bytes.rfind('\r');
  return at == std::string_view::npos ? 0 : (is_wide ? (at | 1U) : at) + 1;
}

/// Outside quotes if it can be, since a quoted cell may have lines within it.
std::size_t last_row_end(std::string_view bytes) {
  const bool is_wide = bytes.find('\0') != std::string_view::npos;
  const std::size_t last = last_line_end(bytes, bytes.size(), is_wide);
  if (bytes.find('"') == std::string_view::npos) return last;
  auto quotes = std::ranges::count(bytes.substr(0, last), '"');
  std::size_t end = last;
  while (quotes % 2 != 0) {
    const std::size_t earlier = last_line_end(bytes, end, is_wide);
    quotes -= std::ranges::count(bytes.substr(earlier, end - earlier), '"');
    end = earlier;
  }
  return end > 0 ? end : last;
}

}  // namespace

LogTable::LogTable(const std::string& origin, std::istream& bytes, const std::function<bool(const Row&)>& is_header,
                   LogClock clock)
    : bytes_(bytes),
      piece_{origin},
      is_header_(is_header),
      reader_(first_piece(), is_header, TableReader::Prefer::kFirst),
      clock_(std::move(clock)) {}

const Document& LogTable::first_piece() {
  read_piece();
  return piece_;
}

bool LogTable::read_piece() {
  const std::size_t kept = unread_.size();
  unread_.resize(kept + kPieceBytes);
  unread_.resize(kept + static_cast<std::size_t>(bytes_.read(&unread_[kept], kPieceBytes).gcount()));
  if (bytes_.bad()) throw InputError("the file could not be read to its end", "check the disk", {origin()});
  if (unread_.empty()) return false;
  std::size_t end = bytes_.eof() ? unread_.size() : last_row_end(unread_);
  if (end == 0) end = unread_.size();  // no text at all, or a row that is too long to be a log's
  piece_.text = document_from(origin(), unread_.substr(0, end)).text;
  unread_.erase(0, end);
  return true;
}

LogColumn LogTable::column(std::initializer_list<const char*> names) const {
  for (const char* name : names) {
    if (const std::optional<std::size_t> position = position_of(reader_, {name})) return {position};
  }
  return {};
}

LogColumn LogTable::numbers(std::initializer_list<const char*> names, const char* unit) {
  for (const char* name : names) {
    if (const LogColumn found = column({name})) return numbers_at(found.position, unit, name);
  }
  return {};
}

LogColumn LogTable::numbers_at(std::optional<std::size_t> position, const char* unit, const char* own_name) {
  if (!position) return {};
  numeric_.push_back(*position);
  const std::string& header = reader_.header()[*position];
  return {position, blaming(reader_.place(), "column " + quoted_text(header),
                            [&] { return Heading::read(header, Unit::parse(unit), own_name); })};
}

LogColumn LogTable::times(LogColumn column) {
  if (column.position) dates_ = DateReader(reader_, *column.position);
  return column;
}

void LogTable::for_each_row(const std::function<void()>& read_row) {
  cells_.emplace(reader_, numeric_);
  try {
    for (bool has_piece = true; has_piece;) {
      for (; reader_.next(row_); ++rows_read_) read_row();
      has_piece = read_piece();
      if (has_piece) reader_.resume();
    }
  } catch (const InputError&) {
    const auto has_number = [](const std::string& cell) { return !cell.empty() && is_digit(cell[0]); };
    if (is_header_(row_) && std::ranges::none_of(row_, has_number)) {
      throw InputError("a log with other columns starts here",
                       "keep each log in a file of its own, and name them all", reader_.place());
    }
    blaming(reader_.place(), "", [] { throw; });
  }
}

const std::string& LogTable::text(const LogColumn& column) const {
  static const std::string nothing;
  return column.position ? row_[*column.position] : nothing;
}

std::optional<double> LogTable::number(const LogColumn& column) {
  const std::string& cell = text(column);
  if (is_missing(cell)) return std::nullopt;
  try {
    // nvidia-smi writes its unit after every reading, and a number alone is far quicker to read.
    const bool is_in_watts =
        cell.ends_with(" W") && column.heading.factor == 1 && column.heading.wanted.has_factor("W");
    const double value = is_in_watts ? cells_.value().number(cell.substr(0, cell.size() - 2), column.heading)
                                     : cells_.value().number(cell, column.heading);
    if (!(value >= 0 && value < 1e100))
      throw InputError(quoted_text(cell) + " is impossible", "correct or remove the row");
    return value;
  } catch (const InputError& error) {
    throw error.placed(reader_.place(), "column " + quoted_text(reader_.header()[column.position.value()]));
  }
}

double LogTable::time(const LogColumn& column) {
  const Timestamp stamp = read_timestamp(text(column), dates_);
  if (stamp.utc_offset) return stamp.wall_clock - *stamp.utc_offset;
  if (clock_.zone) return clock_.zone->instant_of(stamp.wall_clock);
  if (!clock_.if_zone_is_unknown.empty())
    throw InputError("nothing says which time zone " + quoted_text(text(column)) + " is in",
                     clock_.if_zone_is_unknown);
  return stamp.wall_clock;
}

bool LogTable::is_unfinished() const {
  return reader_.is_at_end() && unread_.empty() && bytes_.eof() && !piece_.text.ends_with('\n') &&
         !piece_.text.ends_with('\r');
}

}  // namespace giveortake

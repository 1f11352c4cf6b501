#include "scenarios/tables/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "scenarios/tables/stan.hpp"

namespace giveortake {
namespace {

constexpr int kMostRowsAboveHeader = 200;

bool is_blank(const TableReader::Row& row) { return std::ranges::all_of(row, &std::string::empty); }

/// R's write.table quotes its headers, gives none to the row names, and by default parts cells with a space.
bool is_from_write_table(std::string_view text, char delimiter) {
  const std::size_t end = text.find_first_of("\r\n");
  if (end == std::string_view::npos || !text.starts_with('"') || text[end - 1] != '"') return false;
  const std::string_view header = text.substr(0, end);
  const std::string_view rows = trimmed(text.substr(end));
  if (rows.find_first_of("\"-0123456789") != 0) return false;
  const std::string between{'"', delimiter, '"'};
  return header.find(between) != std::string_view::npos ||
         (std::ranges::count(header, '"') == 2 && rows.starts_with('"') &&
          rows.substr(1, rows.find('"', 1) + 1).ends_with(between.substr(0, 2)));
}

}  // namespace

TableReader::TableReader(const Document& document, const std::function<bool(const Row&)>& is_header, Prefer prefer)
    : document_(document) {
  if (document.frame) {
    for (const std::string& name : document.frame->header) header_.emplace_back(trimmed(name));
    found_header_ = is_header(header_);
    row_line_ = 1;
    return;
  }
  // A header beats any other row, then the wider row wins, then the earlier delimiter.
  struct Candidate {
    bool accepted = false;
    std::ptrdiff_t width = 0;
    char delimiter = ',';
    int rows_read = 0;
  } best;
  for (const char delimiter : std::string_view(is_from_write_table(document.text, ' ') ? " " : ",;\t|")) {
    rewind(delimiter);
    Row row;
    for (int count = 1; count <= kMostRowsAboveHeader && next_raw(row); ++count) {
      const Candidate found{is_header(row), std::ssize(row) - std::ranges::count(row, ""), delimiter, count};
      if (std::pair(found.accepted, found.width) > std::pair(best.accepted, best.width)) best = found;
      if (prefer == Prefer::kFirst && found.accepted && found.width > 1) break;
    }
  }
  if (best.width == 0)
    throw InputError("the table is empty", "export it again, with a header row", {document.origin});
  rewind(best.delimiter);
  for (int count = 0; count < best.rows_read; ++count) next_raw(header_);
  found_header_ = best.accepted;

  NotDraws not_draws = stan_rows_to_skip(document);
  skipped_ = std::move(not_draws.spans);
  warnings_ = std::move(not_draws.warnings);
  if (found_header_) check_quotes();
  if (header_.size() == 1) refuse_row_numbers();
  // With commas between cells, one too many may be half of a decimal.
  if ((delimiter_ == ' ' || delimiter_ == '\t') && is_from_write_table(document.text, delimiter_)) {
    TableReader ahead = *this;
    Row first;
    has_row_names_ = trimmed(rest_).starts_with('"') && ahead.next_raw(first) && first.size() == header_.size() + 1;
  }
}

/// R writes them so when it is told not to quote, and "1 100" would be read as 1,100.
void TableReader::refuse_row_numbers() const {
  TableReader ahead = *this;
  Row row;
  for (const char* number : {"1 ", "2 ", "3 "}) {
    if (!ahead.next_raw(row) || !row[0].starts_with(number) || !is_digit(row[0][2])) return;
  }
  throw InputError("the rows start with 1, 2 and 3, which could be their names or part of their numbers",
                   "save it with no row names, as write.csv(row.names = FALSE) does", place());
}

void TableReader::check_quotes() {
  if (document_.text.find('"') == std::string::npos) return;
  TableReader ahead = *this;
  Row row;
  do {
    if (ahead.stray_quote_line_ != 0) {
      throw InputError("a quote opens a cell on this line and is never closed, so it would swallow the rows below",
                       "add the closing \", or double a \" that is part of the text",
                       {document_.origin, ahead.stray_quote_line_});
    }
    // Two strays can pair up, as ditto marks do. Then each line has the shape of a whole row.
    const std::ptrdiff_t lines = ahead.line_ - ahead.row_line_;
    const std::string_view text(&document_.text[ahead.row_offset_], ahead.rest_.data());
    if (lines > 1 && header_.size() > 1 &&
        std::ranges::count(text, delimiter_) == lines * (std::ssize(header_) - 1)) {
      warnings_.push_back(
          fmt::format("{}: quotes make lines {} to {} one row, though each looks like a row of its own",
                      document_.origin, ahead.row_line_, ahead.line_ - 1));
    }
  } while (ahead.next_raw(row));
}

bool TableReader::is_skipped(std::size_t offset) const {
  const auto span = std::ranges::upper_bound(skipped_, offset, {}, &TextSpan::end);
  return span != skipped_.end() && span->begin <= offset;
}

void TableReader::rewind(char delimiter) {
  rest_ = document_.text;
  delimiter_ = delimiter;
  line_ = 1;
}

void TableReader::supply_header(Row names) {
  header_ = std::move(names);
  rest_ = std::string_view(document_.text).substr(row_offset_);
  line_ = row_line_;
}

void TableReader::resume() {
  rest_ = document_.text;
  row_offset_ = 0;
  row_line_ = line_;
  skipped_.clear();
  check_quotes();
}

void TableReader::read_quoted(std::string& cell) {
  const int first_line = line_;
  bool is_closed = false;
  do {
    const std::size_t close = rest_.find('"', 1);
    is_closed = close != std::string_view::npos;
    const std::string_view piece = rest_.substr(1, is_closed ? close - 1 : close);
    const auto newlines = std::ranges::count(piece, '\n');
    line_ += static_cast<int>(newlines > 0 ? newlines : std::ranges::count(piece, '\r'));
    cell += piece;
    rest_.remove_prefix(std::min(piece.size() + 2, rest_.size()));
    if (rest_.starts_with('"')) cell += '"';
  } while (rest_.starts_with('"'));
  const std::size_t next = delimiter_ == ' ' ? 0 : rest_.find_first_not_of(' ');
  const bool ends_cell =
      next >= rest_.size() || rest_[next] == delimiter_ || rest_[next] == '\n' || rest_[next] == '\r';
  if (stray_quote_line_ == 0 && (!is_closed || (line_ > first_line && !ends_cell))) stray_quote_line_ = first_line;
}

bool TableReader::next_raw(Row& row) {
  while (!rest_.empty()) {
    row_line_ = line_;
    row_offset_ = document_.text.size() - rest_.size();
    stray_quote_line_ = 0;
    const bool is_comment = rest_.starts_with("# ") || rest_.starts_with("#\n") || rest_.starts_with("#\r");
    std::size_t cells = 0;
    for (char ending = delimiter_; ending == delimiter_; ++cells) {
      if (cells == row.size()) row.emplace_back();
      std::string& cell = row[cells];
      cell.clear();
      while (rest_.starts_with(' ')) rest_.remove_prefix(1);
      if (rest_.starts_with('"') && !is_comment) read_quoted(cell);
      const auto ends_cell = [delimiter = delimiter_](char c) { return c == delimiter || c == '\n' || c == '\r'; };
      const auto end =
          static_cast<std::size_t>(std::find_if(rest_.begin(), rest_.end(), ends_cell) - rest_.begin());
      cell += rest_.substr(0, end);
      if (const std::string_view bare = trimmed(cell); bare.size() != cell.size()) cell = std::string(bare);
      ending = end < rest_.size() ? rest_[end] : '\n';
      rest_.remove_prefix(std::min(end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1), rest_.size()));
    }
    row.resize(cells);
    ++line_;
    if (!is_comment && !is_blank(row)) return true;
  }
  return false;
}

/// Its rows are numbered as they would be in a file, under a header.
const Frame::Cell& TableReader::frame_cell(std::size_t column) const {
  return document_.frame->columns[column][row_line_ - 2];
}

bool TableReader::holds_number(std::size_t column) const {
  return document_.frame && std::holds_alternative<double>(frame_cell(column));
}

bool TableReader::next_of_frame(Row& row) {
  if (header_.empty() || row_line_ > std::ssize(document_.frame->columns[0])) return false;
  ++row_line_;
  row.clear();
  for (std::size_t column = 0; column < header_.size(); ++column) {
    const Frame::Cell& cell = frame_cell(column);
    if (const double* number = std::get_if<double>(&cell)) {
      row.push_back(std::isnan(*number) ? "" : fmt::format("{}", *number));
    } else {
      row.emplace_back(trimmed(std::get<std::string>(cell)));
    }
  }
  return true;
}

bool TableReader::next(Row& row) {
  if (document_.frame) return next_of_frame(row);
  for (bool is_data = false; !is_data;) {
    if (!next_raw(row)) return false;
    const bool is_header = row == header_;  // it comes again where two exports were joined
    headers_repeated_ += is_header ? 1 : 0;
    is_data = !is_header && !is_skipped(row_offset_);
  }
  if (has_row_names_) row.erase(row.begin());
  cells_written_ = row.size();
  while (row.size() > header_.size() && row.back().empty()) row.pop_back();
  if (row.size() > header_.size()) {
    throw InputError(fmt::format("this row has {} cells, but the header has {}", row.size(), header_.size()),
                     delimiter_ == '|' ? "put quotes around a cell that has a | in it"
                                       : "put quotes around a cell that has a comma in it; decimals take a point",
                     place());
  }
  row.resize(header_.size());
  return true;
}

}  // namespace giveortake

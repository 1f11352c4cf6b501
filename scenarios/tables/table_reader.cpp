#include "scenarios/tables/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"

namespace giveortake {
namespace {

constexpr int kMostRowsAboveHeader = 200;

bool is_blank(const TableReader::Row& row) { return std::ranges::all_of(row, &std::string::empty); }

}  // namespace

TableReader::TableReader(const Document& document, const std::function<bool(const Row&)>& is_header)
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
  for (const char delimiter : {',', ';', '\t', '|'}) {
    rewind(delimiter);
    Row row;
    for (int count = 1; count <= kMostRowsAboveHeader && next_raw(row); ++count) {
      const Candidate found{is_header(row), std::ssize(row) - std::ranges::count(row, ""), delimiter, count};
      if (std::pair(found.accepted, found.width) > std::pair(best.accepted, best.width)) best = found;
    }
  }
  if (best.width == 0)
    throw InputError("the table is empty", "export it again, with a header row", {document.origin});
  rewind(best.delimiter);
  for (int count = 0; count < best.rows_read; ++count) next_raw(header_);
  found_header_ = best.accepted;
}

void TableReader::rewind(char delimiter) {
  rest_ = document_.text;
  delimiter_ = delimiter;
  line_ = 1;
  unclosed_ = false;
}

void TableReader::read_quoted(std::string& cell) {
  do {
    const std::size_t close = rest_.find('"', 1);
    unclosed_ = close == std::string_view::npos;
    const std::string_view piece = rest_.substr(1, unclosed_ ? close : close - 1);
    line_ += static_cast<int>(std::ranges::count(piece, '\n'));
    cell += piece;
    rest_.remove_prefix(std::min(piece.size() + 2, rest_.size()));
    if (rest_.starts_with('"')) cell += '"';
  } while (rest_.starts_with('"'));
}

bool TableReader::next_raw(Row& row) {
  while (!rest_.empty()) {
    row_line_ = line_;
    const bool is_comment = rest_.starts_with("# ") || rest_.starts_with("#\n") || rest_.starts_with("#\r");
    std::size_t cells = 0;
    for (char ending = delimiter_; ending == delimiter_; ++cells) {
      if (cells == row.size()) row.emplace_back();
      std::string& cell = row[cells];
      cell.clear();
      while (rest_.starts_with(' ')) rest_.remove_prefix(1);
      if (rest_.starts_with('"') && !is_comment) read_quoted(cell);
      std::size_t end = 0;
      while (end < rest_.size() && rest_[end] != delimiter_ && rest_[end] != '\n' && rest_[end] != '\r') ++end;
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
  do {
    if (!next_raw(row)) return false;
  } while (row == header_);  // as where two exports were joined
  if (unclosed_)
    throw InputError("a quoted cell is never closed", "add the closing \", or double a \" that is part of the text",
                     place());
  while (row.size() > header_.size() && row.back().empty()) row.pop_back();
  if (row.size() > header_.size()) {
    throw InputError(fmt::format("this row has {} cells, but the header has {}", row.size(), header_.size()),
                     "put quotes around a cell that has a comma in it; decimals take a point", place());
  }
  row.resize(header_.size());
  return true;
}

}  // namespace giveortake

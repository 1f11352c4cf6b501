#include "scenarios/tables/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/text.hpp"

namespace giveortake {
namespace {

constexpr int kMostRowsAboveHeader = 200;

bool is_blank(const CsvReader::Row& row) { return std::ranges::all_of(row, &std::string::empty); }

}  // namespace

CsvReader::CsvReader(const Document& document, const std::function<bool(const Row&)>& is_header)
    : document_(document) {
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

void CsvReader::rewind(char delimiter) {
  rest_ = document_.text;
  delimiter_ = delimiter;
  line_ = 1;
  unclosed_ = false;
}

void CsvReader::read_quoted(std::string& cell) {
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

bool CsvReader::next_raw(Row& row) {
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

bool CsvReader::next(Row& row) {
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

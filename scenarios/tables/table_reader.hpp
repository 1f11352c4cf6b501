#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/document.hpp"
#include "base/input_error.hpp"

namespace giveortake {

/// Rows of delimited text as spreadsheets save it: commas, semicolons, tabs or bars, any line ending, quoted cells
/// over several lines, and blank rows, comments or a title around the table. Or as R's write.table or Stan saves
/// it, less the row names or the warm-up. Or the rows of a frame, as they stand.
class TableReader {
 public:
  using Row = std::vector<std::string>;

  enum class Prefer { kWidest, kFirst };

  /// The header is a row, under whichever delimiter, that `is_header` accepts. If there is none, header()
  /// is the row that looks most like one, and found_header() is false. Throws InputError if a stray quote would
  /// swallow rows.
  TableReader(const Document& document, const std::function<bool(const Row&)>& is_header,
              Prefer prefer = Prefer::kWidest);

  [[nodiscard]] bool found_header() const { return found_header_; }
  [[nodiscard]] const Row& header() const { return header_; }
  [[nodiscard]] char delimiter() const { return delimiter_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// Of the row last read.
  [[nodiscard]] Place place() const { return {document_.origin, row_line_}; }

  /// The next row that is not blank, trimmed, and as wide as the header. False at the end.
  bool next(Row& row);

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }
  [[nodiscard]] std::size_t headers_repeated() const { return headers_repeated_; }
  /// How many cells that row had as it was written.
  [[nodiscard]] std::size_t cells_written() const { return cells_written_; }

  /// For a table with no header: what was taken for one is its first row, and these name its columns.
  void supply_header(Row names);
  /// For a table that is read in pieces: the document's text is now the whole rows that follow those read.
  void resume();

  /// Whether that cell of the row last read was a number already, and so has a point for decimals.
  [[nodiscard]] bool holds_number(std::size_t column) const;

 private:
  bool next_of_frame(Row& row);
  [[nodiscard]] const Frame::Cell& frame_cell(std::size_t column) const;
  void rewind(char delimiter);
  void check_quotes();
  void refuse_row_numbers() const;
  [[nodiscard]] bool is_skipped(std::size_t offset) const;
  bool next_raw(Row& row);
  void read_quoted(std::string& cell);

  const Document& document_;
  std::string_view rest_;
  char delimiter_ = ',';
  int line_ = 1;
  int row_line_ = 0;
  std::size_t row_offset_ = 0;
  std::size_t cells_written_ = 0;
  std::size_t headers_repeated_ = 0;
  int stray_quote_line_ = 0;  // of a quote in that row that opens a cell, but that no quote at a cell's end closes
  bool has_row_names_ = false;
  std::vector<TextSpan> skipped_;
  std::vector<std::string> warnings_;
  Row header_;
  bool found_header_ = false;
};

}  // namespace giveortake

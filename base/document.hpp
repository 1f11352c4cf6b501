#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace giveortake {

/// In place of a file's name: standard input, or standard output.
inline constexpr std::string_view kStandardStream = "-";

/// A table that is in memory already, as a data frame is.
struct Frame {
  using Cell = std::variant<std::string, double>;  // NaN is an empty cell

  std::vector<std::string> header;
  std::vector<std::vector<Cell>> columns;  // all of one length
};

/// The text of a scenario or a table, and where it came from.
struct Document {
  std::string origin;  // as messages name it
  std::string text;
  std::string path;  // canonical; empty if it is not on the disk
  bool bundled = false;
  std::optional<int> year;             // of a name that ends in @2020
  std::shared_ptr<const Frame> frame;  // in place of a table's text
};

}  // namespace giveortake

#pragma once

#include <string>
#include <vector>

namespace giveortake {

/// Joint samples that the user supplies, a column for each of some inputs.
struct Draws {
  struct Column {
    std::string input;
    std::vector<double> values;  // in the input's unit
  };

  std::string origin;
  std::vector<Column> columns;

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns[0].values.size(); }
};

}  // namespace giveortake

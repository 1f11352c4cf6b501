#pragma once

#include <string>
#include <vector>

namespace giveortake {

/// Joint samples that the user supplies, a column for each of some inputs.
struct Draws {
  /// A dimension of an array, such as its chains.
  struct Axis {
    std::string name;  // may be empty
    std::size_t size = 0;
  };

  struct Column {
    std::string input;
    std::vector<double> values;  // in the input's unit
    // What an array says of itself, until it has been matched to an input.
    std::vector<Axis> axes;
    std::string unit;
  };

  std::string origin;
  std::vector<Column> columns;

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns[0].values.size(); }
};

}  // namespace giveortake

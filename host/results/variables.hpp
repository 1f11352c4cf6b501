#pragma once

#include "host/results/array.hpp"
#include "host/results/batch.hpp"

namespace giveortake {

/// One array in the root of a result file. A coordinate is its own only dimension.
struct Variable {
  std::string name;
  std::vector<std::string> dimensions;
  std::string meaning;
  Array values;

  [[nodiscard]] bool is_coordinate() const { return dimensions == std::vector{name}; }
};

/// The result as labelled arrays, coordinates first. docs/results.md describes each.
std::vector<Variable> variables_of(const Result& result);
std::vector<Variable> variables_of(const Batch& batch);

}  // namespace giveortake

#pragma once

#include "host/results/batch.hpp"
#include "host/results/hdf5.hpp"

namespace giveortake {

/// One array in the root of a result file. A coordinate is its own only dimension.
struct Variable {
  std::string name;
  std::vector<std::string> dimensions;
  std::string meaning;
  hdf5::Values values;

  [[nodiscard]] bool is_coordinate() const { return dimensions == std::vector{name}; }
};

/// The result as labelled arrays, coordinates first. docs/results.md describes each.
std::vector<Variable> variables_of(const Result& result);
std::vector<Variable> variables_of(const Batch& batch);

}  // namespace giveortake

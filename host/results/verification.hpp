// What `verify` found.
#pragma once

#include "base/records/schema.hpp"

namespace giveortake {

struct Verification {
  FIELD(bool, agrees) = true;
  /// As a share of the largest of the figure and its output's mean and deviation; absolute for an index.
  FIELD(double, tolerance) = 1e-9;
  FIELD(double, largest_difference) = 0;
  FIELD(std::uint64_t, figures) = 0;
  FIELD(std::vector<std::string>, differences);  // the first few
  FIELD(std::string, stored_on);
  FIELD(std::string, run_on);
};

}  // namespace giveortake

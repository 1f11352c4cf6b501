// What `verify` found.
#pragma once

#include "base/records/schema.hpp"

namespace giveortake {

struct Verification {
  bool agrees = true;
  /// As a share of the largest of the figure and its output's mean and deviation; absolute for an index.
  double tolerance = 1e-9;
  double largest_difference = 0;
  std::uint64_t figures = 0;
  std::vector<std::string> differences;  // the first few
  std::string stored_on;
  std::string run_on;

  static void declare(auto& add) {
    add(&Verification::agrees, "agrees");
    add(&Verification::tolerance, "tolerance");
    add(&Verification::largest_difference, "largest_difference");
    add(&Verification::figures, "figures");
    add(&Verification::differences, "differences");
    add(&Verification::stored_on, "stored_on");
    add(&Verification::run_on, "run_on");
  }
};

}  // namespace giveortake

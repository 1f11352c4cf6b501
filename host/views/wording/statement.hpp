// What a paper says of one run's cost and footprint.
#pragma once

#include "host/results/result.hpp"
#include "scenarios/model/scenario.hpp"

namespace giveortake {

struct RunStatement {
  /// On one line: the hardware and hours, each figure with its interval and boundary, each input with its source,
  /// and the version and seed.
  std::string paragraph;
  std::string hardware;
  std::string what_if;  // empty if it is none
  Scenario scenario;
};

/// Throws InputError if the run has no figure.
RunStatement statement_of(const Result& result);

}  // namespace giveortake

#pragma once

#include "host/results/batch.hpp"
#include "scenarios/layers/layers.hpp"

namespace giveortake {

/// How to read a table of runs.
struct TableOptions {
  std::vector<std::string> columns;  // HEADER=NAME
  std::vector<std::string> carry;
};

struct TableOfRuns {
  struct Row {
    BatchRow read;  // with an error if it could not be
    std::optional<int> as_of;
  };
  std::vector<Row> rows;
  std::vector<std::string> unused_columns;
};

/// Throws InputError for a fault of the whole table. A row's own fault stays in that row.
TableOfRuns read_runs(const Document& table, const Scenario& scenario, const TableOptions& options);

}  // namespace giveortake

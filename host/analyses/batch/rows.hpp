#pragma once

#include "host/analyses/request.hpp"
#include "host/results/batch.hpp"

namespace giveortake {

/// A row of a table of runs.
struct RowAsRead {
  BatchRow described;  // with an error if it could not be read
  Changes changes;
};

/// What there is to say of a table as a whole.
struct TableNotes {
  std::vector<std::string> unused;  // headers
  std::vector<std::string> warnings;
};

/// Calls `use` with each row of the request's table. Throws InputError for a fault of the whole table. A row's own
/// fault stays in that row.
TableNotes read_runs(const Request& request, const Scenario& scenario, const std::function<void(RowAsRead)>& use);

}  // namespace giveortake

#pragma once

#include "host/analyses/batch/journal.hpp"
#include "host/analyses/batch/rows.hpp"
#include "host/analyses/run.hpp"

namespace giveortake {

/// A table that has been read, and the request that each of its rows changes.
struct PreparedBatch {
  Request request;
  TableOfRuns table;
  Batch batch;  // with no rows yet
  std::vector<std::string> files_read;
  bool table_only = false;  // each row keeps no more than the screen and the CSV show
};

/// With a share, it keeps every `count`-th row. Throws InputError.
PreparedBatch prepare_batch(const Request& request, const Document& table, const TableOptions& options,
                            std::optional<ShardNumber> share = {});

/// Reads and checks every row, but runs none.
Batch rehearse_batch(const PreparedBatch& prepared);

/// A row that cannot run gets an error, and the rest go on.
Batch run_batch(const PreparedBatch& prepared, Engine& engine, const Observer& observer = {},
                Journal* journal = nullptr);

}  // namespace giveortake

#pragma once

#include "host/analyses/run.hpp"
#include "host/storage/result_file.hpp"

namespace giveortake {

/// "3/8". Throws InputError.
ShardNumber read_shard_number(const std::string& text);

/// That share of each pass of the run. Throws InputError if the run has a tolerance.
Shard run_shard(Prepared prepared, ShardNumber share, Engine& engine, const Observer& observer = {});

/// Joins the shards of a run, or of a batch, into what one process would have found. Throws InputError, naming the
/// files, if any is missing, repeated or from another run.
Stored merge(const std::vector<std::string>& paths, Engine& engine, const Observer& observer = {});

}  // namespace giveortake

// Plain data: what a batch, or a shard of a run, found.
#pragma once

#include "host/results/result.hpp"
#include "kernels/tally.hpp"

namespace giveortake {

/// The `number`-th of `count`, from 1.
struct ShardNumber {
  std::uint64_t number = 1;
  std::uint64_t count = 1;
};

/// Part of a run: not a result, until it is merged with the others.
struct Shard {
  ShardNumber share;
  Result start;  // the result as it stood before any sampling
  std::uint64_t keep = 0;
  bool may_widen = false;      // its precision was left to auto
  std::uint64_t plans = 0;     // a checksum of the bins, which every shard chose for itself
  std::vector<Tally> tallies;  // one for each pass, in order
};

struct BatchRow {
  std::string name;
  std::uint64_t line = 0;
  Named<std::string> carried;
  std::vector<std::string> with;  // how the row was read
  std::vector<std::string> set;
  std::vector<std::string> fell_back;  // columns whose empty cells kept the scenario's value
  std::vector<std::string> ignored;    // inputs that it set, but that affect no output
  std::string price_date;
  std::string error;
  std::optional<Result> result;  // none after an error, or in a dry run
};

struct Batch {
  std::string title;
  std::string table;
  std::vector<std::string> unused_columns;
  std::optional<ShardNumber> share;
  std::uint64_t identity = 0;  // a checksum of everything that its shards must have in common
  std::vector<BatchRow> rows;
};

}  // namespace giveortake

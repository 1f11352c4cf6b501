#pragma once

#include "host/results/result.hpp"

namespace giveortake {

/// The `number`-th of `count`, from 1.
struct ShardNumber {
  static constexpr std::uint64_t kMost = 100'000;

  std::uint64_t number = 1;
  std::uint64_t count = 1;

  static void declare(auto& add) {
    add(&ShardNumber::number, "number");
    add(&ShardNumber::count, "count");
  }
};

/// Part of a run: not a result, until it is merged with the others.
struct Shard {
  ShardNumber shard;
  Result start;
  std::uint64_t keep = 0;
  bool may_widen = false;
  std::uint64_t plans = 0;
  std::vector<std::uint64_t> tallies;

  static void declare(auto& add) {
    using enum Measure;
    add(&Shard::shard, "share").named("shard");
    add(&Shard::start, "start", kNote, "before any sampling");
    add(&Shard::keep, "keep", kNote, "samples to keep once it is merged");
    add(&Shard::may_widen, "may_widen", kNote, "whether its precision was left to auto");
    add(&Shard::plans, "plans", kNote, "a checksum of the bins, which every shard chose for itself");
    add(&Shard::tallies, "tallies", kNote, "the sums and bins of each pass").along("word").unprinted();
  }
};

}  // namespace giveortake

#pragma once

#include <set>

#include "host/analyses/answer.hpp"

namespace giveortake {

struct Stored {
  AnswerPtr answer;
  std::set<std::string> arrays;  // that the file has; an older one lacks some
};

/// Kept samples are always checked, but can be many to keep for nothing.
enum class KeptSamples { kSkip, kRead };

/// Throws InputError if the file is foreign, damaged, altered or newer.
Stored read_stored(const std::string& path, KeptSamples kept = KeptSamples::kSkip);

/// Refuses a shard of a run too, saying what to do with it.
Stored read_whole(const std::string& path, KeptSamples kept = KeptSamples::kSkip);

/// For a program, before any file is opened: after a damaged one, HDF5's tidying at exit prints its internals.
void skip_hdf5_cleanup_at_exit();

}  // namespace giveortake

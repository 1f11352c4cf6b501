// Answers in HDF5 files: all that the front ends may ask of this layer.
#pragma once

#include <set>

#include "base/output_file.hpp"
#include "host/analyses/analysis.hpp"
#include "host/results/verification.hpp"

namespace giveortake {

/// As HDF5, a part at a time, and whole or not at all.
void save(const Answer& answer, const OutputFile& file);

std::string hdf5_bytes(const Answer& answer);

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

/// Joins the shards of a run, or of a batch, into what one process would have found. Throws InputError, naming the
/// files, if any is missing, repeated or from another run.
AnswerPtr merge(const std::vector<std::string>& paths, Engine& engine, const Observer& observer = {});

/// Of the shards 1.h5, 2.h5 and so on in a folder, the numbers of those that are not there. Throws InputError for
/// one that is there, but is not of what `wanted` is a shard of.
std::vector<std::uint64_t> missing_shards(const Answer& wanted, const std::filesystem::path& folder);

/// Runs a stored answer, or each row of a stored batch, again from the file alone. `processor` may choose the
/// device. A file that was altered disagrees; one that cannot be read throws InputError.
Verification verify(const std::string& path, const Settings& processor, Engine& engine,
                    const Observer& observer = {});

/// Whichever of the wanted columns the file has; nothing if it is not HDF5. Throws InputError.
std::optional<FoundColumns> read_hdf5_draws(const std::string& path, std::span<const WantedColumn> wanted);

}  // namespace giveortake

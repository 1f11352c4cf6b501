#pragma once

#include <variant>

#include "base/input_error.hpp"
#include "host/results/batch.hpp"

namespace giveortake {

inline constexpr std::uint64_t kFormatVersion = 1;

/// A file of ours that was changed after it was written.
class Altered : public InputError {
 public:
  using InputError::InputError;
  static Altered in(const std::string& how) {
    return Altered("the file has been altered: " + how, "use the original file, or run the scenario again");
  }
};

// The bytes of the HDF5 file.
std::vector<char> to_hdf5(const Result& result);
std::vector<char> to_hdf5(const Batch& batch);
std::vector<char> to_hdf5(const Shard& shard);

/// For a program, before any file is opened: after a damaged one, HDF5's tidying at exit prints its internals.
void skip_hdf5_cleanup_at_exit();

using Stored = std::variant<Result, Batch, Shard>;

/// Throws InputError if the file is foreign, damaged, altered or newer.
Stored read_stored(const std::string& path);

/// Refuses a batch or a shard too, saying what to do with it.
Result read_result(const std::string& path);

/// For a shard that was given where its whole is needed.
InputError only_a_shard(const std::string& path, ShardNumber share);

}  // namespace giveortake

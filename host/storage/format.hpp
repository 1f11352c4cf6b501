// What the writer and the reader of a result file agree on. docs/results.md describes it.
#pragma once

#include "host/results/checksum.hpp"
#include "host/storage/hdf5.hpp"
#include "host/storage/storage.hpp"

namespace giveortake {

inline constexpr const char* kFormatName = "giveortake";
/// A reader takes the arrays that a file has, so adding one needs no new version.
inline constexpr std::uint64_t kFormatVersion = 1;

/// A file of ours that was changed after it was written.
class Altered : public InputError {
 public:
  using InputError::InputError;

  static Altered in(const std::string& how) {
    return Altered("the file has been altered: " + how, "use the original file, or run the scenario again");
  }
};

/// Splits a batch's rows into windows that are small enough to hold. The first has one row, or none if there are
/// none. `transfer` writes or reads one, and returns how many cells it had.
void for_each_window(std::size_t rows, const std::function<std::size_t(hdf5::Rows)>& transfer);

/// An array has a checksum of its own, so that a file without it still opens. The root's covers the scenario.
bool has_own_checksum(const Variable& variable);
void add_values(const Array& values, Checksum& checksum);

/// The root's, of the summary, the scenario and any tallies. Those of the columns of samples are added to it.
std::uint64_t root_checksum(const Answer& answer, const std::function<void(const Sink&)>& give_summary);

/// What holds the answer's kept samples and draws; null if it can have none.
Result* sampled_run_of(const Answer& answer);

/// HDF5 does not check the part of a file that holds its text, and a changed byte there can crash the library. So a
/// checksum of every byte follows the file, where readers ignore it. A tool that rewrites the file drops it.
void seal(TemporaryFile& file, std::uint64_t size);
/// False for a file that has none.
bool has_broken_seal(const std::string& path);

/// The first release stored only some figures as arrays, and the rest in the JSON of `summary`. Such a file has no
/// group `present`. Throws Altered if an array that it has disagrees with its summary.
void read_first_layout(hid_t file, const std::string& summary, const Stored& stored);

}  // namespace giveortake

#pragma once

#include <cstddef>

#include "distributions/curve.hpp"
#include "kernels/binning.hpp"
#include "kernels/instruction.hpp"
#include "kernels/layout.hpp"
#include "kernels/random.hpp"

namespace giveortake::gpu {

// These fix the order in which a chunk is summed, so they are the same on every GPU.
inline constexpr unsigned kThreads = 128;
inline constexpr unsigned kSamplesPerThread = 4;  // for each instruction decoded; two Philox calls

/// Counts in shared memory have 16 bits.
inline constexpr unsigned kChunksBetweenFlushes = 0xFFFF / kChunkSamples;

// The types that CUDA's atomics take.
using Count = unsigned long long;
using Ordinal = long long;

/// The kernel's argument. Every pointer is to device memory.
struct Launch {
  const Instruction* tape;
  const Stream* streams;
  const SobolCoordinate* sobol;  // null for Philox
  const Curve* curves;
  const TallyTarget* targets;
  std::uint32_t tape_size;
  std::uint32_t stream_count;
  std::uint32_t target_count;
  std::uint32_t slots;
  std::uint32_t sums;
  std::uint32_t counts_per_replicate;
  std::uint32_t loaded_columns;
  std::uint32_t stored_columns;

  std::uint64_t seed;
  Layout layout;
  Span chunks;

  const double* loaded;
  double* stored;
  double* scratch;     // every block's cells, where they do not fit in shared memory
  double* chunk_sums;  // [chunk][sum]
  Count* counts;       // [replicate][count]
  Ordinal* lowest;
  Ordinal* highest;
  Ordinal* first_invalid;
  bool shared_counts;

  /// Shared memory holds two counts to a word, so that more blocks fit.
  [[nodiscard]] GIVEORTAKE_HOST_DEVICE unsigned count_words() const { return (counts_per_replicate + 1) / 2; }

  /// A thread has a cell for each of its samples in each slot, and one for each sum.
  [[nodiscard]] GIVEORTAKE_HOST_DEVICE std::size_t cells_per_block() const {
    return (std::size_t{slots} * kSamplesPerThread + sums) * kThreads;
  }
};

/// What lives in a block's shared memory. The outputs' extremes always do.
struct Placement {
  bool shared_cells;
  bool shared_counts;
  std::size_t bytes;
};

/// Shared memory is quicker, but only while enough blocks still fit on a multiprocessor to hide each other's waits.
inline Placement place(const Launch& launch, std::size_t per_block_limit, std::size_t per_multiprocessor) {
  const auto fits = [&](std::size_t bytes, std::size_t blocks) {
    constexpr std::size_t kReservedByDriver = 1024;
    return bytes <= per_block_limit && (bytes + kReservedByDriver) * blocks <= per_multiprocessor;
  };
  const std::size_t extremes = 2 * sizeof(Ordinal) * launch.target_count;
  const std::size_t with_cells = extremes + launch.cells_per_block() * sizeof(double);
  const std::size_t with_counts = with_cells + launch.count_words() * sizeof(unsigned);
  if (launch.target_count > 0 && fits(with_counts, 3)) return {true, true, with_counts};
  if (fits(with_cells, 2)) return {true, false, with_cells};
  return {false, false, extremes};
}

}  // namespace giveortake::gpu

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/cuda/steps.hpp"

namespace giveortake::gpu {

// These fix the order in which a chunk is summed, so they are the same on every GPU. One large block, and not
// several small ones, lets 16 warps share one set of bins.
inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kThreads = 512;
inline constexpr unsigned kSamplesPerThread = 4;  // for each step decoded

/// A row of sums has a cell for each thread. Its partial sums have one for each lane, and a spare one that keeps
/// neighbouring rows in different banks.
inline constexpr unsigned kPartialsPerRow = kWarp + 1;

/// The bins of one output that a block counts in shared memory, in 16 bits each. The rest go to global memory.
struct Window {
  std::uint32_t first_bin = 0;
  std::uint32_t bins = 0;
  std::uint32_t offset = 0;  // in bytes
};

/// Where a block keeps its work. Shared memory goes to slots, then bins, then sums, in order of what each gains
/// there; whatever is left over goes to the block's scratch, in global memory. No figure depends on it.
struct BlockLayout {
  BlockLayout(const Program& program, const Steps& steps, std::size_t shared_limit);

  std::uint32_t shared_slots = 0;  // at the start of shared memory; the others are at the start of the scratch
  std::vector<Window> windows;     // for each of the steps' tallies
  std::size_t counters_offset = 0;
  std::uint32_t counter_words = 0;
  bool shared_sums = false;
  std::size_t sums_offset = 0;
  std::size_t shared_bytes = 0;
  std::size_t scratch_bytes = 0;
};

}  // namespace giveortake::gpu

#pragma once

#include <hwy/aligned_allocator.h>

#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace giveortake::cpu {

/// Each instruction runs over this many samples before the next is decoded: enough to hide the decoding, and few
/// enough that the live slots, hot table rows and bins stay in the first-level cache.
inline constexpr std::size_t kBlock = 256;

/// The most doubles in a vector that the kernels use.
inline constexpr std::size_t kMostLanes = 8;

/// One thread's memory.
struct Workspace {
  explicit Workspace(const Job& job);

  const Job& job;
  std::vector<TallyTarget> targets;
  hwy::AlignedFreeUniquePtr<double[]> slots;         // kBlock values each
  hwy::AlignedFreeUniquePtr<double[]> accumulators;  // kMostLanes for each sum
  std::vector<double> loaded;                        // one chunk's columns
  std::vector<std::uint32_t> counts;                 // narrow, to stay in cache; emptied before they can overflow
  Tally::Extremes extremes;
};

/// Runs the tape over one chunk, adding to the workspace's counts and extremes, and writing the chunk's sums.
using ChunkKernel = void (*)(Workspace& workspace, const Chunk& chunk, double* stored, double* sums);

struct SimdKernel {
  std::string target;
  ChunkKernel run;
};

/// Best first.
std::vector<SimdKernel> simd_kernels();

}  // namespace giveortake::cpu

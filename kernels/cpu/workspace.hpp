#pragma once

#include <hwy/aligned_allocator.h>

#include <string>
#include <tuple>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/tally_targets.hpp"

namespace giveortake::cpu {

/// Each instruction runs over this many samples before the next is decoded: enough to hide the decoding, and few
/// enough that the live slots, hot table rows and bins stay in the first-level cache. Floats spend more of their
/// time on bins, and measured a tenth faster with a longer block, which uses each line of them more often.
template <class Real>
inline constexpr std::size_t kBlock = kIsSingle<Real> ? 1024 : 256;

/// The most values in a vector that the kernels use.
template <class Real>
inline constexpr std::size_t kMostLanes = 64 / sizeof(Real);

/// The samples that are in the slots, by their numbers within the replicate: in a row or, after a sieve, scattered.
struct BlockSamples {
  const Chunk& chunk;
  std::size_t count;
  std::uint64_t first = 0;
  const std::uint64_t* scattered = nullptr;  // ascending; those after `count` are others of the chunk

  std::uint64_t operator[](std::size_t lane) const { return scattered != nullptr ? scattered[lane] : first + lane; }
};

/// One thread's memory.
template <class Real>
struct Workspace {
  Workspace(const Job& job, const TallyTargets<Real>& targets);

  const Job& job;
  const std::vector<TallyTarget<Real>>& targets;
  hwy::AlignedFreeUniquePtr<Real[]> slots;         // kBlock values each
  hwy::AlignedFreeUniquePtr<Real[]> accumulators;  // kMostLanes for each sum, over one chunk
  std::vector<double> loaded;                      // one chunk's columns
  hwy::AlignedFreeUniquePtr<double[]> stored;      // likewise; left untouched, so a short chunk costs few pages
  std::vector<std::uint32_t> counts;               // narrow, to stay in cache; emptied before they can overflow
  Tally::Extremes extremes;

  // Only with a sieve.
  hwy::AlignedFreeUniquePtr<Real[]> waiting;  // two blocks for each carried slot
  std::vector<std::uint64_t> passed;          // numbers for the tally's list
  std::uint64_t listed_below = 0;             // the list needs no others
};

/// Runs the tape over one chunk, adding to the workspace's counts and extremes, and writing the chunk's sums.
template <class Real>
using ChunkKernel = void (*)(Workspace<Real>& workspace, const Chunk& chunk, double* sums);

struct SimdKernel {
  std::string target;
  std::tuple<ChunkKernel<double>, ChunkKernel<float>> run;
};

/// Best first.
std::vector<SimdKernel> simd_kernels();

}  // namespace giveortake::cpu

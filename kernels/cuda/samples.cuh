// What every part of the kernel shares: a thread's samples, and where they lie.
#pragma once

#include <cuda_runtime.h>

#include "kernels/cuda/launch.hpp"

/// Keeps a long function out of line. Only nvcc has __noinline__, and defining it elsewhere breaks libstdc++.
#ifdef __CUDACC__
#define GIVEORTAKE_RARELY_CALLED __device__ __noinline__
#else
#define GIVEORTAKE_RARELY_CALLED inline
#endif

namespace giveortake::gpu {

extern __shared__ Quad<double> shared_memory[];

__device__ __forceinline__ char* shared_bytes() { return reinterpret_cast<char*>(shared_memory); }

/// One value for each of a thread's samples. Indexed only by unrolled loops, so that it stays in registers.
template <class Real>
struct Values {
  Real of[kSamplesPerThread];
};

/// Calls `action(k)` for each of a thread's samples.
template <class Action>
__device__ __forceinline__ void for_each_sample(Action action) {
#pragma unroll
  for (unsigned k = 0; k < kSamplesPerThread; ++k) action(k);
}

/// The samples that a thread is working on.
struct Samples {
  static_assert(kWarp == philox::kSampleStride);

  static constexpr unsigned kAll = (1U << kSamplesPerThread) - 1;

  Chunk chunk;
  std::uint64_t first_call;  // of Philox; those for the other samples differ only in the low word
  unsigned first_position;   // in the chunk
  /// A bit for each that counts. Tallies and sums go by this alone, so whatever else excludes a sample clears its
  /// bit.
  unsigned mask;

  [[nodiscard]] __device__ __forceinline__ unsigned position(unsigned k) const {
    return first_position + k * kWarp;
  }
  /// Within the replicate.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t number(unsigned k) const {
    return chunk.first() + position(k);
  }
  [[nodiscard]] __device__ __forceinline__ bool counts(unsigned k) const { return (mask >> k & 1) != 0; }
};

}  // namespace giveortake::gpu

// The kernel. A block runs the tape over one chunk at a time, and the whole block follows the same tape, so the
// switch never diverges. Propagation and the sensitivity estimators are different tapes for this one kernel.
#pragma once

#include <cuda_runtime.h>
#include <curand_philox4x32_x.h>

#include "kernels/backend.hpp"
#include "kernels/cuda/launch.hpp"

namespace giveortake::gpu {

extern __shared__ double shared_memory[];

#ifdef __CUDACC__
/// Reads a value that other threads may be updating. A stale one only costs an atomic that was not needed.
__device__ __forceinline__ Ordinal peek(const Ordinal* value) {
  return *static_cast<const volatile Ordinal*>(value);
}
#endif

__device__ __forceinline__ void lower(Ordinal* least, Ordinal value) {
  if (value < peek(least)) atomicMin(least, value);
}

__device__ __forceinline__ void raise(Ordinal* greatest, Ordinal value) {
  if (value > peek(greatest)) atomicMax(greatest, value);
}

/// These need a stack frame or many registers, so tapes without them get a kernel without them.
GIVEORTAKE_HOST_DEVICE constexpr bool is_heavy(Op op) {
  return op == Op::kSin || op == Op::kCos || op == Op::kTan || op == Op::kPower;
}

/// One thread's view of its block's work. Cells are laid out [row][thread], which is free of bank conflicts in
/// shared memory and coalesced in global memory.
template <bool kSharedCells, bool kHeavy>
class Thread {
 public:
  __device__ __forceinline__ explicit Thread(const Launch& launch)
      : launch_(launch),
        extremes_(reinterpret_cast<Ordinal*>(shared_memory)),
        cells_(kSharedCells ? shared_memory + 2 * launch.target_count
                            : launch.scratch + blockIdx.x * launch.cells_per_block()),
        bins_(reinterpret_cast<unsigned*>(shared_memory + 2 * launch.target_count +
                                          (kSharedCells ? launch.cells_per_block() : 0))) {}

  __device__ __forceinline__ void run() {
    for (unsigned i = threadIdx.x; i < 2 * launch_.target_count; i += kThreads)
      extremes_[i] = i % 2 == 0 ? INT64_MAX : INT64_MIN;
    if (launch_.shared_counts) {
      for (unsigned i = threadIdx.x; i < launch_.count_words(); i += kThreads) bins_[i] = 0;
    }
    __syncthreads();

    unsigned unflushed = 0;
    for (index_ = blockIdx.x; index_ < launch_.chunks.size(); index_ += gridDim.x) {
      chunk_ = launch_.layout.chunk(launch_.chunks.begin + index_);
      run_chunk();
      const std::uint64_t next = launch_.chunks.begin + index_ + gridDim.x;
      if (launch_.shared_counts && (++unflushed == kChunksBetweenFlushes || next >= launch_.chunks.end ||
                                    launch_.layout.chunk(next).replicate != chunk_.replicate)) {
        flush_bins();
        unflushed = 0;
      }
    }

    for (unsigned i = threadIdx.x; i < launch_.target_count; i += kThreads) {
      lower(launch_.lowest + launch_.targets[i].first_extreme, extremes_[2 * i]);
      raise(launch_.highest + launch_.targets[i].first_extreme, extremes_[2 * i + 1]);
    }
  }

  template <Op kOp>
  __device__ __forceinline__ void operator()() {
    if constexpr (kHeavy || !is_heavy(kOp)) {
      const bool immediate = takes_immediate(kOp) && (instruction_.flags & Instruction::kImmediate) != 0;
      produce([&](unsigned k) {
        const double b =
            operand_count(kOp) < 2 || immediate ? from_bits(instruction_.payload) : slot(instruction_.b, k);
        const double c = operand_count(kOp) < 3 ? 0 : slot(static_cast<unsigned>(instruction_.payload), k);
        return apply<kOp>(slot(instruction_.a, k), b, c);
      });
    }
  }

 private:
  static constexpr unsigned kWarp = philox::kPairDistance;

  __device__ __forceinline__ double& cell(unsigned row, unsigned thread) const {
    return cells_[row * kThreads + thread];
  }
  __device__ __forceinline__ double& slot(unsigned number, unsigned k) const {
    return cell(number * kSamplesPerThread + k, threadIdx.x);
  }
  __device__ __forceinline__ unsigned sum_row(unsigned sum) const {
    return launch_.slots * kSamplesPerThread + sum;
  }
  __device__ __forceinline__ double& sum(unsigned number) const { return cell(sum_row(number), threadIdx.x); }
  /// Where this thread's k-th sample lies in the chunk.
  __device__ __forceinline__ unsigned position(unsigned k) const { return position_ + k * kWarp; }
  __device__ __forceinline__ bool is_wanted(unsigned k) const { return position(k) < chunk_.samples; }
  __device__ __forceinline__ Count* counts() const {
    return launch_.counts + std::size_t{chunk_.replicate} * launch_.counts_per_replicate;
  }

  /// Computes every value before storing any: `out` may alias an operand, which would otherwise serialise them.
  template <class Compute>
  __device__ __forceinline__ void produce(Compute compute) {
    double values[kSamplesPerThread];
#pragma unroll
    for (unsigned k = 0; k < kSamplesPerThread; ++k) values[k] = compute(k);
#pragma unroll
    for (unsigned k = 0; k < kSamplesPerThread; ++k) slot(instruction_.out, k) = values[k];
  }

  __device__ __forceinline__ void run_chunk() {
    for (unsigned number = 0; number < launch_.sums; ++number) sum(number) = 0;
    for (unsigned start = 0; start < chunk_.samples; start += kThreads * kSamplesPerThread) {
      position_ = start + threadIdx.x / kWarp * kWarp * kSamplesPerThread + threadIdx.x % kWarp;
      for (unsigned step = 0; step < launch_.tape_size; ++step) {
        instruction_ = launch_.tape[step];
        execute();
      }
    }
    // A fixed tree, since atomic additions of doubles would arrive in no fixed order.
    __syncthreads();
    for (unsigned half = kThreads / 2, log_half = 6; half > 0; half /= 2, --log_half) {
      static_assert(kThreads == 2 << 6);
      for (unsigned i = threadIdx.x; i < launch_.sums * half; i += kThreads) {
        const unsigned row = sum_row(i >> log_half);
        cell(row, i & (half - 1)) += cell(row, half + (i & (half - 1)));
      }
      __syncthreads();
    }
    for (unsigned number = threadIdx.x; number < launch_.sums; number += kThreads) {
      launch_.chunk_sums[std::size_t{index_} * launch_.sums + number] = cell(sum_row(number), 0);
    }
    __syncthreads();
  }

  __device__ __forceinline__ void flush_bins() {
    for (unsigned i = threadIdx.x; i < launch_.count_words(); i += kThreads) {
      const unsigned both = bins_[i];
      if ((both & 0xFFFF) != 0) atomicAdd(counts() + 2 * i, Count{both & 0xFFFF});
      if (both >> 16 != 0) atomicAdd(counts() + 2 * i + 1, Count{both >> 16});
      bins_[i] = 0;
    }
    __syncthreads();
  }

  __device__ __forceinline__ void execute() {
    const auto number = static_cast<unsigned>(instruction_.payload);
    switch (instruction_.op) {
      case Op::kConstant:
        return produce([&](unsigned) { return from_bits(instruction_.payload); });
      case Op::kUniform:
        return launch_.sobol == nullptr ? draw_philox(number) : draw_sobol(number);
      case Op::kLoad:
        return produce([&](unsigned k) {
          return launch_.loaded[column_offset(index_, launch_.loaded_columns, number) + position(k)];
        });
      case Op::kCurve: {
        const Curve curve = launch_.curves[number];
        return with_kind(curve.kind, [&]<Curve::Kind kKind>() {
          produce([&](unsigned k) { return evaluate_as<kKind>(curve, slot(instruction_.a, k)); });
        });
      }
      case Op::kTally:
        return tally(number);
      case Op::kMoments:
        add_products(number + 1, instruction_.a, instruction_.a);
        return add_values(number);
      case Op::kProducts:
        return add_products(number, instruction_.a, instruction_.b);
      case Op::kStore:
        for (unsigned k = 0; k < kSamplesPerThread; ++k) {
          launch_.stored[column_offset(index_, launch_.stored_columns, number) + position(k)] =
              slot(instruction_.a, k);
        }
        return;
      default:
        return with_arithmetic(instruction_.op, *this);
    }
  }

  __device__ __forceinline__ void draw_philox(unsigned stream) {
    using philox::high_word, philox::join, philox::low_word;
    const std::uint64_t id = launch_.streams[stream].id;
#pragma unroll
    for (unsigned k = 0; k < kSamplesPerThread; k += 2) {
      const std::uint64_t call = philox::call_number(chunk_.replicate, chunk_.first() + position(k));
      const uint4 words = curand_Philox4x32_10({low_word(call), high_word(call), low_word(id), high_word(id)},
                                               {low_word(launch_.seed), high_word(launch_.seed)});
      slot(instruction_.out, k) = to_uniform(join(words.x, words.y));
      slot(instruction_.out, k + 1) = to_uniform(join(words.z, words.w));
    }
  }

  /// A thread's samples differ only in bits 5 and 6 of their number.
  __device__ __forceinline__ void draw_sobol(unsigned stream) {
    static_assert(kWarp == 1 << 5 && kSamplesPerThread == 4);
    const SobolCoordinate& coordinate =
        launch_.sobol[std::size_t{chunk_.replicate} * launch_.stream_count + stream];
    const std::uint64_t first = coordinate.bits(chunk_.first() + position(0));
    produce([&](unsigned k) {
      return to_uniform(first ^ ((k & 1) != 0 ? coordinate.direction[5] : 0) ^
                        ((k & 2) != 0 ? coordinate.direction[6] : 0));
    });
  }

  __device__ __forceinline__ void add_values(unsigned number) {
    double total = sum(number);
#pragma unroll
    for (unsigned k = 0; k < kSamplesPerThread; ++k) {
      if (is_wanted(k)) total += slot(instruction_.a, k);
    }
    sum(number) = total;
  }

  __device__ __forceinline__ void add_products(unsigned number, unsigned a, unsigned b) {
    double total = sum(number);
#pragma unroll
    for (unsigned k = 0; k < kSamplesPerThread; ++k) {
      if (is_wanted(k)) total = fma(slot(a, k), slot(b, k), total);
    }
    sum(number) = total;
  }

  __device__ __forceinline__ void count(unsigned bin, unsigned samples) {
    if (launch_.shared_counts) {
      atomicAdd(bins_ + bin / 2, samples << bin % 2 * 16);
    } else {
      atomicAdd(counts() + bin, Count{samples});
    }
  }

  /// For atoms and invalid values, where much of a warp hits one bin: one lane adds for all of them.
  __device__ __forceinline__ void count_together(unsigned bin) {
    const unsigned peers = __match_any_sync(__activemask(), bin);
    if (threadIdx.x % kWarp + 1 == static_cast<unsigned>(__ffs(static_cast<int>(peers)))) count(bin, __popc(peers));
  }

  __device__ __forceinline__ void tally(unsigned number) {
    const TallyTarget target = launch_.targets[number];
    double total = sum(target.first_sum);
    double squares = sum(target.first_sum + 1);
    Ordinal low = INT64_MAX;
    Ordinal high = INT64_MIN;
#pragma unroll
    for (unsigned k = 0; k < kSamplesPerThread; ++k) {
      if (!is_wanted(k)) continue;
      const double y = slot(instruction_.a, k);
      if (!is_finite(y)) {
        count_together(target.first_count + target.bins);
        const std::uint64_t sample = launch_.layout.sample_number(chunk_.replicate, chunk_.first() + position(k));
        lower(launch_.first_invalid + number, static_cast<Ordinal>(sample));
        continue;
      }
      const double centred = target.centring(y);
      total += centred;
      squares = fma(centred, centred, squares);
      const Ordinal ordinal = to_ordinal(y);
      low = ordinal < low ? ordinal : low;
      high = ordinal > high ? ordinal : high;
      if (target.edges == nullptr) {
        count(target.first_count + target.bit_bins(y), 1);
      } else {
        const unsigned bin = count_at_most(target.edges, target.bins - 1, y);
        count_together(target.first_count + bin);
        lower(launch_.lowest + target.first_extreme + 1 + bin, ordinal);
        raise(launch_.highest + target.first_extreme + 1 + bin, ordinal);
      }
    }
    sum(target.first_sum) = total;
    sum(target.first_sum + 1) = squares;
    lower(extremes_ + 2 * number, low);
    raise(extremes_ + 2 * number + 1, high);
  }

  const Launch& launch_;
  Ordinal* extremes_;  // lowest and highest, for each output
  double* cells_;
  unsigned* bins_;
  unsigned index_ = 0;  // of the chunk, within the launch
  Chunk chunk_{};
  unsigned position_ = 0;
  Instruction instruction_{};
};

template <bool kSharedCells, bool kHeavy>
__global__ void __launch_bounds__(kThreads, 4) run_tape(const __grid_constant__ Launch launch) {
  Thread<kSharedCells, kHeavy>(launch).run();
}

}  // namespace giveortake::gpu

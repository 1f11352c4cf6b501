// A block's sums, bins and extremes.
#pragma once

#include "kernels/cuda/samples.cuh"

namespace giveortake::gpu {

#ifdef __CUDACC__
/// Reads a value that other blocks may be updating; a stale one only costs an atomic that was not needed. Only for
/// global memory: in shared memory, racecheck would count it as a hazard.
__device__ __forceinline__ Ordinal peek(const Ordinal* value) {
  return *static_cast<const volatile Ordinal*>(value);
}
#endif

/// These two say whether the value may be a new extreme.
__device__ __forceinline__ bool lower(Ordinal* least, Ordinal value) {
  if (value >= peek(least)) return false;
  atomicMin(least, value);
  return true;
}

__device__ __forceinline__ bool raise(Ordinal* greatest, Ordinal value) {
  if (value <= peek(greatest)) return false;
  atomicMax(greatest, value);
  return true;
}

/// Two counters share a word. The shift wraps at 32.
__device__ __forceinline__ void count_shared(unsigned window_offset, unsigned bin, unsigned samples) {
  atomicAdd(reinterpret_cast<unsigned*>(shared_bytes() + window_offset) + bin / 2,
            __funnelshift_l(0, samples, bin * 16));
}

template <class Real>
__device__ __forceinline__ Count* counts_of(const Launch<Real>& launch, const Tallied<Real>& tallied,
                                            unsigned replicate) {
  return launch.counts + std::size_t{replicate} * launch.counts_per_replicate + tallied.target.first_count;
}

/// Counts any sample at all, where the quick test cannot.
template <class Real>
GIVEORTAKE_RARELY_CALLED void count_fully(const Launch<Real>& launch, const Tallied<Real>& tallied,
                                          unsigned replicate, std::uint64_t sample, Real y) {
  const TallyTarget<Real>& target = tallied.target;
  unsigned bin = target.bins;
  if (is_finite(y)) {
    const bool searched = target.edges != nullptr;
    bin = searched ? count_at_most(target.edges, target.bins - 1, y) : target.bit_bins(y);
    Ordinal* lowest = launch.lowest + target.first_extreme;
    Ordinal* highest = launch.highest + target.first_extreme;
    const Ordinal ordinal = to_ordinal(y);
    if (!searched || lower(lowest + 1 + bin, ordinal)) lower(lowest, ordinal);
    if (!searched || raise(highest + 1 + bin, ordinal)) raise(highest, ordinal);
  } else {
    lower(launch.first_invalid + tallied.number,
          static_cast<Ordinal>(launch.layout.sample_number(replicate, sample)));
  }
  // Much of a warp may hit an atom, so one lane adds for all that do.
  Count* count = counts_of(launch, tallied, replicate) + bin;
  const unsigned peers = __match_any_sync(__activemask(), target.first_count + bin);
  if (threadIdx.x % kWarp + 1 != static_cast<unsigned>(__ffs(static_cast<int>(peers)))) return;
  if (const unsigned within = bin - tallied.window.first_bin; within < tallied.window.bins) {
    count_shared(tallied.window.offset, within, __popc(peers));
  } else {
    atomicAdd(count, static_cast<Count>(__popc(peers)));
  }
}

/// The quick test for an output whose samples so far have these extremes. It passes nothing until there are some.
template <class Real>
__device__ __forceinline__ QuickTally<Real> quick_tally(const Tallied<Real>& tallied, Ordinal lowest,
                                                        Ordinal highest) {
  const auto& [target, window, number] = tallied;
  const BitBinsOf<Real> bins = target.bit_bins;
  const auto value_of = [](Ordinal ordinal) { return static_cast<Real>(from_ordinal(ordinal)); };
  QuickTally<Real> quick{};
  quick.scale = target.centring.scale;
  quick.offset = -target.centring.centre * target.centring.scale;
  quick.counters_offset = window.bins > 0 ? window.offset : QuickTally<Real>::kNotShared;
  if (target.edges != nullptr && lowest == highest) {
    // One value every time, as when a factor is 0.
    quick.low = to_bits(value_of(lowest));
    quick.span = 1;
    quick.first_key = quick.low - count_at_most(target.edges, target.bins - 1, value_of(lowest));
  } else if (target.edges == nullptr && lowest < highest) {
    const auto key_of = [&](Ordinal ordinal) {
      return static_cast<SignedBits<Real>>(to_bits(value_of(ordinal) - bins.origin));
    };
    const SignedBits<Real> first_key = bins.start(window.first_bin);
    const SignedBits<Real> end_key = bins.start(window.bins > 0 ? window.first_bin + window.bins : target.bins);
    const SignedBits<Real> low = key_of(lowest) < first_key ? first_key : key_of(lowest) + 1;
    const SignedBits<Real> end = key_of(highest) < end_key ? key_of(highest) : end_key;
    quick.origin = bins.origin;
    quick.low = low;
    quick.span = end > low ? end - low : 0;
    quick.first_key = first_key;
    quick.shift = bins.shift;
  }
  return quick;
}

/// One thread's hold on them. Sums are laid out [row][thread], which is free of bank conflicts in shared memory and
/// coalesced in global memory.
template <class Real>
class BlockTally {
 public:
  /// Every thread of the block must make one.
  __device__ __forceinline__ explicit BlockTally(const Launch<Real>& launch)
      : launch_(launch),
        sums_(reinterpret_cast<Real*>(
                  (launch.shared_sums ? shared_bytes() : launch.scratch + blockIdx.x * launch.scratch_bytes) +
                  launch.sums_offset) +
              threadIdx.x),
        quick_(launch.quick_tallies + blockIdx.x * launch.tallied_count) {
    for (unsigned row = 0; row < launch.rows; ++row) sums_[row * kThreads] = 0;
    auto* counters = reinterpret_cast<unsigned*>(shared_bytes() + launch.counters_offset);
    for (unsigned i = threadIdx.x; i < launch.counter_words; i += kThreads) counters[i] = 0;
    renew_quick_tallies();
    __syncthreads();
  }

  /// Before the first step.
  __device__ __forceinline__ void rewind() {
    next_sum_ = sums_;
    next_quick_ = quick_;
  }

  __device__ __forceinline__ void add_moments(const Samples& samples, const Values<Real>& x) {
    add_to_next_rows(masked(x, samples));
  }

  __device__ __forceinline__ void add_products(const Samples& samples, const Values<Real>& a,
                                               const Values<Real>& b) {
    Real total = *next_sum_;
    for_each_sample([&](unsigned k) {
      if (samples.counts(k)) total = std::fma(a.of[k], b.of[k], total);
    });
    *next_sum_ = total;
    next_sum_ += kThreads;
  }

  __device__ __forceinline__ void add(const Samples& samples, const Values<Real>& y) {
    const QuickTally<Real> quick = *next_quick_;
    const bool shared = quick.counters_offset != QuickTally<Real>::kNotShared;
    const auto key = [&](unsigned k) { return to_bits(y.of[k] - quick.origin); };
    const auto is_usual = [&](unsigned k) { return key(k) - quick.low < quick.span; };
    const auto bin = [&](unsigned k) { return static_cast<unsigned>((key(k) - quick.first_key) >> quick.shift); };

    Values<Real> centred;
    bool all_alike = shared && samples.mask == Samples::kAll;
    for_each_sample([&](unsigned k) {
      centred.of[k] = std::fma(y.of[k], quick.scale, quick.offset);
      all_alike &= is_usual(k);
    });
    if (all_alike) {
      for_each_sample([&](unsigned k) { count_shared(quick.counters_offset, bin(k), 1); });
    } else {
      const Tallied<Real>& tallied = launch_.tallied[next_quick_ - quick_];
      for_each_sample([&](unsigned k) {
        if (!samples.counts(k) || !is_finite(y.of[k])) centred.of[k] = 0;
        if (!samples.counts(k)) return;
        if (!is_usual(k)) return count_fully(launch_, tallied, samples.chunk.replicate, samples.number(k), y.of[k]);
        if (shared) return count_shared(quick.counters_offset, bin(k), 1);
        atomicAdd(counts_of(launch_, tallied, samples.chunk.replicate) + bin(k), Count{1});
      });
    }
    add_to_next_rows(centred);
    ++next_quick_;
  }

  /// Every thread of the block must call it. `index` is the chunk's, within the launch.
  __device__ __forceinline__ void finish_chunk(unsigned index, unsigned replicate, bool ends_replicate) {
    Real* const cells = sums_ - threadIdx.x;
    Real* const partials = cells + launch_.rows * kThreads;
    __syncthreads();
    for (unsigned row = threadIdx.x / kWarp; row < launch_.rows; row += kThreads / kWarp) {
      const unsigned lane = threadIdx.x % kWarp;
      partials[row * kPartialsPerRow + lane] = take_total<kThreads / kWarp, kWarp>(cells + row * kThreads + lane);
    }
    if (ends_replicate || ++chunks_unchecked_ == kChunksBetweenChecks) {
      flush_counters(replicate, ends_replicate ? UINT32_MAX : kHalfFull);
      chunks_unchecked_ = 0;
    }
    renew_quick_tallies();
    __syncthreads();
    for (unsigned row = threadIdx.x; row < launch_.rows; row += kThreads) {
      launch_.chunk_sums[std::size_t{index} * launch_.sums + launch_.sum_numbers[row]] =
          take_total<kWarp, 1>(partials + row * kPartialsPerRow);
    }
  }

 private:
  /// A counter that is less than half full has room for this many chunks, even if it takes all their samples.
  static constexpr unsigned kHalfFull = 0x80008000;
  static constexpr unsigned kChunksBetweenChecks = 0x8000 / kChunkSamples;

  __device__ __forceinline__ static Values<Real> masked(Values<Real> x, const Samples& samples) {
    if (samples.mask != Samples::kAll)
      for_each_sample([&](unsigned k) { x.of[k] = samples.counts(k) ? x.of[k] : 0; });
    return x;
  }

  __device__ __forceinline__ void add_to_next_rows(const Values<Real>& x) {
    Real total = next_sum_[0];
    Real squares = next_sum_[kThreads];
    for_each_sample([&](unsigned k) {
      total += x.of[k];
      squares = std::fma(x.of[k], x.of[k], squares);
    });
    next_sum_[0] = total;
    next_sum_[kThreads] = squares;
    next_sum_ += 2 * kThreads;
  }

  /// Adds cells up and clears them. A fixed tree, since atomic additions would arrive in no fixed order.
  template <unsigned kCount, unsigned kStride>
  __device__ __forceinline__ static Real take_total(Real* cells) {
    if constexpr (kCount == 1) {
      const Real value = *cells;
      *cells = 0;
      return value;
    } else {
      return take_total<kCount / 2, kStride>(cells) + take_total<kCount / 2, kStride>(cells + kCount / 2 * kStride);
    }
  }

  /// Empties each pair of counters that has any of these bits set.
  __device__ __forceinline__ void flush_counters(unsigned replicate, unsigned bits) {
    for (unsigned number = 0; number < launch_.tallied_count; ++number) {
      const Window window = launch_.tallied[number].window;
      unsigned* words = reinterpret_cast<unsigned*>(shared_bytes() + window.offset);
      for (unsigned i = threadIdx.x; 2 * i < window.bins; i += kThreads) {
        const unsigned both = words[i];
        if ((both & bits) == 0) continue;
        Count* counts = counts_of(launch_, launch_.tallied[number], replicate) + window.first_bin + 2 * i;
        if ((both & 0xFFFF) != 0) atomicAdd(counts, Count{both & 0xFFFF});
        if (both >> 16 != 0) atomicAdd(counts + 1, Count{both >> 16});
        words[i] = 0;
      }
    }
  }

  /// Widens each quick test to the extremes that any block has found by now.
  __device__ __forceinline__ void renew_quick_tallies() {
    for (unsigned number = threadIdx.x; number < launch_.tallied_count; number += kThreads) {
      const Tallied<Real>& tallied = launch_.tallied[number];
      const std::uint32_t extreme = tallied.target.first_extreme;
      quick_[number] = quick_tally(tallied, peek(launch_.lowest + extreme), peek(launch_.highest + extreme));
    }
  }

  const Launch<Real>& launch_;
  Real* sums_;  // this thread's cell of the first row
  QuickTally<Real>* quick_;
  Real* next_sum_ = nullptr;
  const QuickTally<Real>* next_quick_ = nullptr;
  unsigned chunks_unchecked_ = 0;
};

}  // namespace giveortake::gpu

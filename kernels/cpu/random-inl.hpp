// A block of uniforms.
#if defined(GIVEORTAKE_RANDOM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GIVEORTAKE_RANDOM_INL
#undef GIVEORTAKE_RANDOM_INL
#else
#define GIVEORTAKE_RANDOM_INL
#endif

#include <bit>

#include "kernels/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace giveortake::cpu::HWY_NAMESPACE {

template <class Real>
HWY_INLINE Reals<Real> to_uniforms(Words<Real> bits) {
  if constexpr (kIsSingle<Real>) {
    const Reals<Real> folded = hn::ConvertTo(kReals<Real>, hn::BitCast(hn::RebindToSigned<RealTag<Real>>(), bits));
    return hn::MulAdd(folded, reals<Real>(0x1p-32F), reals<Real>(kLeastTail<Real>));
  } else {
    return hn::Sub(as_reals<Real>(hn::Or(hn::ShiftRight<12>(bits), words<Real>(bits_of_power_of_two<Real>(0)))),
                   reals<Real>(kGreatestUniform));
  }
}

template <class Real>
HWY_INLINE void store_uniforms(const Bits<Real>* bits, Real* out) {
  for (std::size_t i = 0; i < kBlock<Real>; i += kLanes<Real>)
    store(to_uniforms<Real>(hn::Load(kWords<Real>, bits + i)), out + i);
}

#if HWY_TARGET == HWY_SCALAR

template <class Real>
void draw_philox(std::uint64_t seed, std::uint64_t stream, const BlockSamples& samples, Real* out) {
  for (std::size_t i = 0; i < kBlock<Real>; ++i)
    out[i] = to_uniform(philox::bits<Real>(seed, stream, samples.chunk.replicate, samples[i]));
}

#else

/// Each 32-bit word of Philox has a 64-bit lane to itself. The multiplier ignores the upper half, so that half is
/// left dirty, and a round needs no shuffles.
using Wide = Words<double>;

HWY_INLINE Wide multiply_low_words(Wide a, Wide b) { return hn::MulEven(as_words<float>(a), as_words<float>(b)); }

template <class Real>
HWY_INLINE Words<Real> join_words(Wide high, Wide low) {
  return as_words<Real>(hn::OddEven(as_words<float>(hn::ShiftLeft<32>(high)), as_words<float>(low)));
}

/// A round's latency is several times its cost, so this many independent vectors go through together.
inline constexpr std::size_t kTogether = 4;
inline constexpr std::size_t kCalls = kLanes<double>;

HWY_INLINE Wide wide(std::uint64_t value) { return words<double>(value); }

/// One stream's calls within one chunk, whose counters differ only in their first word.
class PhiloxLanes {
 public:
  HWY_INLINE PhiloxLanes(std::uint64_t seed, std::uint64_t stream, std::uint64_t any_call)
      : stream_(stream), high_word_(philox::high_word(any_call)) {
    for (std::uint32_t round = 0; round < philox::kRounds; ++round) {
      keys_[round][0] = wide(philox::low_word(seed) + round * philox::kKeyStep0);
      keys_[round][1] = wide(philox::high_word(seed) + round * philox::kKeyStep1);
    }
  }

  /// Takes the first word of each counter, and leaves the four words of its call.
  HWY_INLINE void run(Wide (&c)[kTogether][4]) const {
    for (auto& word : c) {
      word[1] = wide(high_word_);
      word[2] = wide(philox::low_word(stream_));
      word[3] = wide(philox::high_word(stream_));
    }
#pragma GCC unroll 10
    for (const auto& key : keys_) {
#pragma GCC unroll 4
      for (auto& word : c) {
        const Wide first = multiply_low_words(word[0], wide(philox::kMultiplier0));
        const Wide second = multiply_low_words(word[2], wide(philox::kMultiplier1));
        word[0] = hn::Xor(hn::ShiftRight<32>(second), hn::Xor(word[1], key[0]));
        word[2] = hn::Xor(hn::ShiftRight<32>(first), hn::Xor(word[3], key[1]));
        word[1] = second;
        word[3] = first;
      }
    }
  }

 private:
  Wide keys_[philox::kRounds][2];
  std::uint64_t stream_;
  std::uint32_t high_word_;
};

template <class Real>
HWY_NOINLINE void draw_philox_in_a_row(std::uint64_t seed, std::uint64_t stream, const BlockSamples& samples,
                                       Real* out) {
  using philox::kSampleStride, philox::kSamplesPerCall;
  const std::uint64_t first_call = philox::call_number<Real>(samples.chunk.replicate, samples.first);
  const PhiloxLanes lanes(seed, stream, first_call);
  // For floats, vectors pair up with the even calls in one and the odd in the other, so joining puts them in order.
  const Wide lane = hn::Iota(kWords<double>, 0);
  const Wide first_calls = hn::Add(wide(first_call), kIsSingle<Real> ? hn::Add(lane, lane) : lane);

  for (std::size_t call = 0; call < kBlock<Real> / kSamplesPerCall<Real>; call += kTogether * kCalls) {
    Wide c[kTogether][4];
    for (std::size_t k = 0; k < kTogether; ++k)
      c[k][0] = hn::Add(first_calls, wide(call + (kIsSingle<Real> ? k / 2 * 2 * kCalls + k % 2 : k * kCalls)));
    lanes.run(c);
    Real* served = out + call / kSampleStride * kSamplesPerCall<Real> * kSampleStride + call % kSampleStride;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kTogether; k += kIsSingle<Real> ? 2 : 1) {
#pragma GCC unroll 4
      for (std::size_t turn = 0; turn < kSamplesPerCall<Real>; ++turn) {
        const Words<Real> bits = kIsSingle<Real> ? join_words<Real>(c[k | 1][turn], c[k][turn])
                                                 : join_words<Real>(c[k][2 * turn % 4], c[k][2 * turn % 4 + 1]);
        store(to_uniforms<Real>(bits), served + k * kCalls + turn * kSampleStride);
      }
    }
  }
}

/// Each sample takes a call of its own, and leaves the words that would serve others.
template <class Real>
HWY_NOINLINE void draw_philox_scattered(std::uint64_t seed, std::uint64_t stream, const BlockSamples& samples,
                                        Real* out) {
  using philox::kSampleStride, philox::kSamplesPerCall;
  const PhiloxLanes lanes(seed, stream, philox::call_number<Real>(samples.chunk.replicate, samples[0]));
  const Wide within_stride = wide(kSampleStride - 1);
  HWY_ALIGN std::uint64_t drawn[kBlock<Real>];
  drawn[0] = 0;
  std::size_t done = 0;
  for (; done < samples.count; done += kTogether * kCalls) {
    const auto numbers = [&](std::size_t k)
                             HWY_ATTR { return hn::Load(kWords<double>, samples.scattered + done + k * kCalls); };
    Wide c[kTogether][4];
    for (std::size_t k = 0; k < kTogether; ++k) {
      const Wide strides = hn::ShiftRight<std::countr_zero(kSamplesPerCall<Real>)>(numbers(k));
      c[k][0] = hn::Or(hn::AndNot(within_stride, strides), hn::And(within_stride, numbers(k)));
    }
    lanes.run(c);
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kTogether; ++k) {
      const auto by_turn = [&](std::uint32_t bit, Wide clear, Wide set) HWY_ATTR {
        return hn::IfThenElse(hn::TestBit(numbers(k), wide(bit * kSampleStride)), set, clear);
      };
      const Wide bits = kIsSingle<Real>
                            ? by_turn(2, by_turn(1, c[k][0], c[k][1]), by_turn(1, c[k][2], c[k][3]))
                            : join_words<double>(by_turn(1, c[k][0], c[k][2]), by_turn(1, c[k][1], c[k][3]));
      hn::Store(bits, kWords<double>, drawn + done + k * kCalls);
    }
  }
  HWY_ALIGN Bits<Real> bits[kBlock<Real>];
  std::fill(std::copy_n(drawn, done, bits), bits + kBlock<Real>, drawn[0]);
  store_uniforms(bits, out);
}

template <class Real>
HWY_INLINE void draw_philox(std::uint64_t seed, std::uint64_t stream, const BlockSamples& samples, Real* out) {
  if (samples.scattered == nullptr) return draw_philox_in_a_row(seed, stream, samples, out);
  draw_philox_scattered(seed, stream, samples, out);
}

#endif

/// Points m to 2m - 1 of a block are points 0 to m - 1 with one more direction number mixed in.
template <class Real>
HWY_NOINLINE void draw_sobol_in_a_row(const SobolCoordinate& coordinate, std::uint64_t first, Real* out) {
  HWY_ALIGN Bits<Real> points[kBlock<Real>];
  points[0] = top_bits<Real>(coordinate.bits(first));
  const std::uint64_t* direction = coordinate.direction;
  for (std::size_t known = 1; known < kLanes<Real>; known *= 2, ++direction) {
    for (std::size_t i = 0; i < known; ++i) points[known + i] = points[i] ^ top_bits<Real>(*direction);
  }
  for (std::size_t known = kLanes<Real>; known < kBlock<Real>; known *= 2, ++direction) {
    const Words<Real> mixed_in = words<Real>(top_bits<Real>(*direction));
    for (std::size_t i = 0; i < known; i += kLanes<Real>)
      hn::Store(hn::Xor(hn::Load(kWords<Real>, points + i), mixed_in), kWords<Real>, points + known + i);
  }
  store_uniforms(points, out);
}

/// From two small tables: one for the low digits of a sample's place in its chunk, and one for the rest.
template <class Real>
HWY_NOINLINE void draw_sobol_scattered(const SobolCoordinate& coordinate, const BlockSamples& samples, Real* out) {
  constexpr std::uint32_t kLow = 128;
  Bits<Real> low[kLow];
  Bits<Real> high[kChunkSamples / kLow];
  low[0] = 0;
  high[0] = top_bits<Real>(coordinate.bits(samples.chunk.first()));
  const std::uint64_t* direction = coordinate.direction;
  for (const std::span<Bits<Real>> table : {std::span<Bits<Real>>(low), std::span<Bits<Real>>(high)}) {
    for (std::size_t known = 1; known < table.size(); known *= 2, ++direction) {
      for (std::size_t i = 0; i < known; ++i) table[known + i] = table[i] ^ top_bits<Real>(*direction);
    }
  }
  HWY_ALIGN Bits<Real> points[kBlock<Real>];
  for (std::size_t i = 0; i < kBlock<Real>; ++i)
    points[i] = low[samples.scattered[i] % kLow] ^ high[samples.scattered[i] % kChunkSamples / kLow];
  store_uniforms(points, out);
}

template <class Real>
HWY_INLINE void draw_sobol(const SobolCoordinate& coordinate, const BlockSamples& samples, Real* out) {
  if (samples.scattered == nullptr) return draw_sobol_in_a_row(coordinate, samples.first, out);
  draw_sobol_scattered(coordinate, samples, out);
}

}  // namespace giveortake::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// A block of uniforms.
#if defined(GIVEORTAKE_RANDOM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GIVEORTAKE_RANDOM_INL
#undef GIVEORTAKE_RANDOM_INL
#else
#define GIVEORTAKE_RANDOM_INL
#endif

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

#if HWY_TARGET == HWY_SCALAR

template <class Real>
void draw_philox(std::uint64_t seed, std::uint64_t stream, std::uint32_t replicate, std::uint64_t first,
                 Real* out) {
  for (std::size_t i = 0; i < kBlock<Real>; ++i)
    out[i] = to_uniform(philox::bits<Real>(seed, stream, replicate, first + i));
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

template <class Real>
HWY_NOINLINE void draw_philox(std::uint64_t seed, std::uint64_t stream, std::uint32_t replicate,
                              std::uint64_t first_sample, Real* out) {
  using philox::kSampleStride, philox::kSamplesPerCall;
  // A round's latency is several times its cost, so this many independent vectors go through together.
  constexpr std::size_t kTogether = 4;
  constexpr std::size_t kCalls = kLanes<double>;
  const auto wide = [](std::uint64_t value) HWY_ATTR { return words<double>(value); };
  Wide keys[philox::kRounds][2];
  for (std::uint32_t round = 0; round < philox::kRounds; ++round) {
    keys[round][0] = wide(philox::low_word(seed) + round * philox::kKeyStep0);
    keys[round][1] = wide(philox::high_word(seed) + round * philox::kKeyStep1);
  }
  const Wide multiplier0 = wide(philox::kMultiplier0);
  const Wide multiplier1 = wide(philox::kMultiplier1);
  const std::uint64_t first_call = philox::call_number<Real>(replicate, first_sample);
  // For floats, vectors pair up with the even calls in one and the odd in the other, so joining puts them in order.
  const Wide lane = hn::Iota(kWords<double>, 0);
  const Wide first_calls = hn::Add(wide(first_call), kIsSingle<Real> ? hn::Add(lane, lane) : lane);

  for (std::size_t call = 0; call < kBlock<Real> / kSamplesPerCall<Real>; call += kTogether * kCalls) {
    Wide c[kTogether][4];
    for (std::size_t k = 0; k < kTogether; ++k) {
      c[k][0] = hn::Add(first_calls, wide(call + (kIsSingle<Real> ? k / 2 * 2 * kCalls + k % 2 : k * kCalls)));
      c[k][1] = wide(philox::high_word(first_call));
      c[k][2] = wide(philox::low_word(stream));
      c[k][3] = wide(philox::high_word(stream));
    }
#pragma GCC unroll 10
    for (const auto& key : keys) {
#pragma GCC unroll 4
      for (auto& word : c) {
        const Wide first = multiply_low_words(word[0], multiplier0);
        const Wide second = multiply_low_words(word[2], multiplier1);
        word[0] = hn::Xor(hn::ShiftRight<32>(second), hn::Xor(word[1], key[0]));
        word[2] = hn::Xor(hn::ShiftRight<32>(first), hn::Xor(word[3], key[1]));
        word[1] = second;
        word[3] = first;
      }
    }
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

#endif

/// Points m to 2m - 1 of a block are points 0 to m - 1 with one more direction number mixed in.
template <class Real>
HWY_NOINLINE void draw_sobol(const SobolCoordinate& coordinate, std::uint64_t first, Real* out) {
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
  for (std::size_t i = 0; i < kBlock<Real>; i += kLanes<Real>)
    store(to_uniforms<Real>(hn::Load(kWords<Real>, points + i)), out + i);
}

}  // namespace giveortake::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

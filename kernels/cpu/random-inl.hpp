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

HWY_INLINE Reals to_uniforms(Words bits) {
  return hn::Sub(as_reals(hn::Or(hn::ShiftRight<12>(bits), words(kBitsOfOne))), reals(kGreatestUniform));
}

/// The product of the low 32 bits of each lane.
HWY_INLINE Words multiply_low_words(Words a, Words b) {
#if HWY_TARGET == HWY_SCALAR
  return words(std::uint64_t{philox::low_word(hn::GetLane(a))} * philox::low_word(hn::GetLane(b)));
#else
  const hn::Repartition<std::uint32_t, WordTag> halves;
  return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
#endif
}

HWY_INLINE Words join_words(Words high, Words low) {
  return hn::Or(hn::ShiftLeft<32>(high), hn::And(low, words(0xFFFFFFFF)));
}

/// Each 32-bit word has a 64-bit lane to itself. The multiplier ignores the upper half, so that half is left
/// dirty, and a round needs no shuffles.
HWY_NOINLINE inline void draw_philox(std::uint64_t seed, std::uint64_t stream, std::uint64_t first_call,
                                     double* out) {
  // A round's latency is several times its cost, so this many independent vectors go through together.
  constexpr std::size_t kTogether = 4;
  Words keys[philox::kRounds][2];
  for (std::uint32_t round = 0; round < philox::kRounds; ++round) {
    keys[round][0] = words(philox::low_word(seed) + round * philox::kKeyStep0);
    keys[round][1] = words(philox::high_word(seed) + round * philox::kKeyStep1);
  }
  const Words multiplier0 = words(philox::kMultiplier0);
  const Words multiplier1 = words(philox::kMultiplier1);
  const Words first_calls = hn::Iota(kWords, first_call);

  for (std::size_t call = 0; call < kBlock / 2; call += kTogether * kLanes) {
    Words c[kTogether][4];
    for (std::size_t k = 0; k < kTogether; ++k) {
      c[k][0] = hn::Add(first_calls, words(call + k * kLanes));
      c[k][1] = words(philox::high_word(first_call));
      c[k][2] = words(philox::low_word(stream));
      c[k][3] = words(philox::high_word(stream));
    }
#pragma GCC unroll 10
    for (const auto& key : keys) {
#pragma GCC unroll 4
      for (auto& word : c) {
        const Words first = multiply_low_words(word[0], multiplier0);
        const Words second = multiply_low_words(word[2], multiplier1);
        word[0] = hn::Xor(hn::ShiftRight<32>(second), hn::Xor(word[1], key[0]));
        word[2] = hn::Xor(hn::ShiftRight<32>(first), hn::Xor(word[3], key[1]));
        word[1] = second;
        word[3] = first;
      }
    }
    double* pair = out + call / philox::kPairDistance * 2 * philox::kPairDistance + call % philox::kPairDistance;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kTogether; ++k) {
      store(to_uniforms(join_words(c[k][0], c[k][1])), pair + k * kLanes);
      store(to_uniforms(join_words(c[k][2], c[k][3])), pair + k * kLanes + philox::kPairDistance);
    }
  }
}

/// Points m to 2m - 1 of a block are points 0 to m - 1 with one more direction number mixed in.
HWY_NOINLINE inline void draw_sobol(const SobolCoordinate& coordinate, std::uint64_t first, double* out) {
  HWY_ALIGN std::uint64_t points[kBlock];
  points[0] = coordinate.bits(first);
  const std::uint64_t* direction = coordinate.direction;
  for (std::size_t known = 1; known < kLanes; known *= 2, ++direction) {
    for (std::size_t i = 0; i < known; ++i) points[known + i] = points[i] ^ *direction;
  }
  for (std::size_t known = kLanes; known < kBlock; known *= 2, ++direction) {
    for (std::size_t i = 0; i < known; i += kLanes) {
      hn::Store(hn::Xor(hn::Load(kWords, points + i), words(*direction)), kWords, points + known + i);
    }
  }
  for (std::size_t i = 0; i < kBlock; i += kLanes) store(to_uniforms(hn::Load(kWords, points + i)), out + i);
}

}  // namespace giveortake::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

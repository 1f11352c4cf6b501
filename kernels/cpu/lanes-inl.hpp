// Vector types for the current SIMD target. Highway includes each *-inl.hpp once for each target.
#if defined(GIVEORTAKE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GIVEORTAKE_LANES_INL
#undef GIVEORTAKE_LANES_INL
#else
#define GIVEORTAKE_LANES_INL
#endif

#include <hwy/highway.h>

#include "kernels/cpu/workspace.hpp"

HWY_BEFORE_NAMESPACE();
namespace giveortake::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using RealTag = hn::CappedTag<double, kMostLanes>;
using WordTag = hn::RebindToUnsigned<RealTag>;
using Reals = hn::Vec<RealTag>;
using Words = hn::Vec<WordTag>;
using RealMask = hn::Mask<RealTag>;

inline constexpr RealTag kReals;
inline constexpr WordTag kWords;
inline constexpr std::size_t kLanes = hn::MaxLanes(kReals);

HWY_INLINE Reals reals(double value) { return hn::Set(kReals, value); }
HWY_INLINE Words words(std::uint64_t value) { return hn::Set(kWords, value); }
HWY_INLINE Reals as_reals(Words bits) { return hn::BitCast(kReals, bits); }
HWY_INLINE Words as_words(Reals values) { return hn::BitCast(kWords, values); }
HWY_INLINE Reals load(const double* from) { return hn::Load(kReals, from); }
HWY_INLINE void store(Reals values, double* to) { hn::Store(values, kReals, to); }
HWY_INLINE Reals clamp(Reals x, Reals low, Reals high) { return hn::Min(hn::Max(x, low), high); }

/// count_at_most() for a block. The searches advance together, so their loads overlap and nothing branches.
HWY_INLINE void count_each_at_most(const double* sorted, std::uint32_t count, const double* x,
                                   std::uint32_t* found) {
  std::fill_n(found, kBlock, 0);
  for (std::uint32_t candidates = count + 1; candidates > 1; candidates -= candidates / 2) {
    const std::uint32_t half = candidates / 2;
    const double* probe = sorted + half - 1;
    for (std::size_t i = 0; i < kBlock; ++i)
      found[i] += half & (0U - static_cast<std::uint32_t>(probe[found[i]] <= x[i]));
  }
}

}  // namespace giveortake::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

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

template <class Real>
using RealTag = hn::CappedTag<Real, kMostLanes<Real>>;
template <class Real>
using WordTag = hn::RebindToUnsigned<RealTag<Real>>;
template <class Real>
using Reals = hn::Vec<RealTag<Real>>;
template <class Real>
using Words = hn::Vec<WordTag<Real>>;
template <class Real>
using RealMask = hn::Mask<RealTag<Real>>;

template <class Real>
inline constexpr RealTag<Real> kReals;
template <class Real>
inline constexpr WordTag<Real> kWords;
template <class Real>
inline constexpr std::size_t kLanes = hn::MaxLanes(kReals<Real>);

template <class Real>
HWY_INLINE Reals<Real> reals(std::type_identity_t<Real> value) {
  return hn::Set(kReals<Real>, value);
}
template <class Real>
HWY_INLINE Words<Real> words(Bits<Real> value) {
  return hn::Set(kWords<Real>, value);
}
template <class Real, class Vector>
HWY_INLINE Reals<Real> as_reals(Vector bits) {
  return hn::BitCast(kReals<Real>, bits);
}
template <class Real, class Vector>
HWY_INLINE Words<Real> as_words(Vector values) {
  return hn::BitCast(kWords<Real>, values);
}
template <class Real>
HWY_INLINE Reals<Real> load(const Real* from) {
  return hn::Load(kReals<Real>, from);
}
template <class Real>
HWY_INLINE void store(Reals<Real> values, Real* to) {
  hn::Store(values, kReals<Real>, to);
}
template <class Vector>
HWY_INLINE Vector clamp(Vector x, Vector low, Vector high) {
  return hn::Min(hn::Max(x, low), high);
}

/// count_at_most() for a block. The searches advance together, so their loads overlap and nothing branches.
template <class Real, std::size_t kSize>
HWY_INLINE void count_each_at_most(const Real* sorted, std::uint32_t count, const Real* x,
                                   std::uint32_t (&found)[kSize]) {
  std::fill_n(found, kSize, 0);
  for (std::uint32_t candidates = count + 1; candidates > 1; candidates -= candidates / 2) {
    const std::uint32_t half = candidates / 2;
    const Real* probe = sorted + half - 1;
    for (std::size_t i = 0; i < kSize; ++i)
      found[i] += half & (0U - static_cast<std::uint32_t>(probe[found[i]] <= x[i]));
  }
}

}  // namespace giveortake::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

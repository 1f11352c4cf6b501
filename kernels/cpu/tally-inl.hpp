// Sums, extremes and bins over a block.
#if defined(GIVEORTAKE_TALLY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GIVEORTAKE_TALLY_INL
#undef GIVEORTAKE_TALLY_INL
#else
#define GIVEORTAKE_TALLY_INL
#endif

#include "kernels/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace giveortake::cpu::HWY_NAMESPACE {

/// An addition waits for the one before it, so each sum runs as this many chains.
inline constexpr std::size_t kChains = 4;

template <class Real>
HWY_INLINE Reals<Real> joined(const Reals<Real> (&chains)[kChains]) {
  return hn::Add(hn::Add(chains[0], chains[1]), hn::Add(chains[2], chains[3]));
}

template <class Real>
HWY_INLINE void accumulate(Reals<Real> values, Real* accumulator) {
  store(hn::Add(load(accumulator), values), accumulator);
}

/// `count` values followed by zeros, which add nothing to a sum. Only the last block of a replicate is copied.
template <class Real>
HWY_INLINE const Real* padded(const Real* values, std::size_t count, Real* spare) {
  if (HWY_LIKELY(count == kBlock<Real>)) return values;
  std::fill(std::copy_n(values, count, spare), spare + kBlock<Real>, Real{0});
  return spare;
}

template <class Real>
HWY_INLINE void add_moments(const Real* values, std::size_t count, Real* accumulators) {
  HWY_ALIGN Real spare[kBlock<Real>];
  values = padded(values, count, spare);
  Reals<Real> sum[kChains] = {reals<Real>(0), reals<Real>(0), reals<Real>(0), reals<Real>(0)};
  Reals<Real> squares[kChains] = {reals<Real>(0), reals<Real>(0), reals<Real>(0), reals<Real>(0)};
  for (std::size_t i = 0; i < kBlock<Real>; i += kChains * kLanes<Real>) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kChains; ++k) {
      const Reals<Real> x = load(values + i + k * kLanes<Real>);
      sum[k] = hn::Add(sum[k], x);
      squares[k] = hn::MulAdd(x, x, squares[k]);
    }
  }
  accumulate(joined<Real>(sum), accumulators);
  accumulate(joined<Real>(squares), accumulators + kMostLanes<Real>);
}

template <class Real>
HWY_INLINE void add_products(const Real* a, const Real* b, std::size_t count, Real* accumulator) {
  HWY_ALIGN Real spare[2][kBlock<Real>];
  a = padded(a, count, spare[0]);
  b = padded(b, count, spare[1]);
  Reals<Real> sum[kChains] = {reals<Real>(0), reals<Real>(0), reals<Real>(0), reals<Real>(0)};
  for (std::size_t i = 0; i < kBlock<Real>; i += kChains * kLanes<Real>) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kChains; ++k)
      sum[k] = hn::MulAdd(load(a + i + k * kLanes<Real>), load(b + i + k * kLanes<Real>), sum[k]);
  }
  accumulate(joined<Real>(sum), accumulator);
}

/// One output's share of a workspace.
template <class Real>
class OutputTally {
 public:
  OutputTally(Workspace<Real>& workspace, std::size_t number)
      : target_(workspace.targets[number]),
        accumulators_(workspace.accumulators.get() + target_.first_sum * kMostLanes<Real>),
        counts_(workspace.counts.data() + target_.first_count),
        lowest_(workspace.extremes.lowest.data() + target_.first_extreme),
        highest_(workspace.extremes.highest.data() + target_.first_extreme),
        first_invalid_(workspace.extremes.first_invalid[number]) {}

  HWY_NOINLINE void add(const Real* y, const BlockSamples& samples, const Layout& layout) {
    std::size_t count = samples.count;
    if (HWY_LIKELY(count == kBlock<Real> && target_.edges == nullptr) && add_if_all_finite(y, count)) return;

    // After a sieve every chunk ends in a short block, so most of that goes the quick way too.
    std::size_t quick = samples.scattered != nullptr && count < kBlock<Real> ? count / kLag * kLag : 0;
    if (quick > 0 && (target_.edges != nullptr || !add_if_all_finite(y, quick))) quick = 0;
    y += quick;
    count -= quick;
    if (count == 0) return;

    if (is_finite(y[0]) && std::memcmp(y, y + 1, (count - 1) * sizeof(Real)) == 0) return add_repeated(y[0], count);

    std::uint32_t searched[kBlock<Real>];
    if (target_.edges != nullptr) count_each_at_most(target_.edges, target_.bins - 1, y, searched);
    HWY_ALIGN Real centred[kBlock<Real>];
    const CentringOf<Real> centring = target_.centring;
    for (std::size_t i = 0; i < count; ++i) {
      if (!is_finite(y[i])) {
        centred[i] = 0;
        ++counts_[target_.bins];
        first_invalid_ =
            std::min(first_invalid_,
                     static_cast<std::int64_t>(layout.sample_number(samples.chunk.replicate, samples[quick + i])));
        continue;
      }
      centred[i] = centring(y[i]);
      widen(0, y[i], y[i]);
      if (target_.edges != nullptr) widen(1 + searched[i], y[i], y[i]);
      ++counts_[target_.edges != nullptr ? searched[i] : target_.bit_bins(y[i])];
    }
    add_moments(centred, count, accumulators_);
  }

 private:
  static constexpr std::size_t kStep = 2 * kLanes<Real>;
  /// Counting is scalar work, so it overlaps with the vector work of the samples this much further on.
  static constexpr std::size_t kLag = 2 * kStep;

  HWY_INLINE void widen(std::size_t extreme, double low, double high) {
    if (to_ordinal(low) < lowest_[extreme]) lowest_[extreme] = to_ordinal(low);
    if (to_ordinal(high) > highest_[extreme]) highest_[extreme] = to_ordinal(high);
  }

  /// One value every time, as when a factor is 0.
  HWY_INLINE void add_repeated(Real y, std::size_t count) {
    const bool searched = target_.edges != nullptr;
    const std::uint32_t bin = searched ? count_at_most(target_.edges, target_.bins - 1, y) : target_.bit_bins(y);
    counts_[bin] += count;
    widen(0, y, y);
    if (searched) widen(1 + bin, y, y);
    HWY_ALIGN Real centred[kBlock<Real>];
    std::fill_n(centred, kBlock<Real>, target_.centring(y));
    add_moments(centred, count, accumulators_);
  }

  /// The usual case. It tests the sum once instead of each value, and changes nothing if that is not finite.
  /// `count` is a multiple of kLag.
  HWY_INLINE bool add_if_all_finite(const Real* y, std::size_t count) {
    const BitBinsOf<Real> bins = target_.bit_bins;
    const Reals<Real> scale = reals<Real>(target_.centring.scale);
    const Reals<Real> offset = reals<Real>(-target_.centring.centre * target_.centring.scale);
    const Reals<Real> origin = reals<Real>(bins.origin);
    const Words<Real> first = words<Real>(bins.start(0));
    const Reals<Real> last = as_reals<Real>(words<Real>(bins.start(BitBins::kCount - 1)));
    const int shift = static_cast<int>(bins.shift);

    HWY_ALIGN Bits<Real> bin[kBlock<Real>];
    Reals<Real> sum = reals<Real>(0);
    Reals<Real> squares = reals<Real>(0);
    Reals<Real> low = load(y);
    Reals<Real> high = low;
    const auto measure = [&](std::size_t i) HWY_ATTR {
      const Reals<Real> a = load(y + i);
      const Reals<Real> b = load(y + i + kLanes<Real>);
      const Reals<Real> centred_a = hn::MulAdd(a, scale, offset);
      const Reals<Real> centred_b = hn::MulAdd(b, scale, offset);
      sum = hn::Add(sum, hn::Add(centred_a, centred_b));
      squares = hn::MulAdd(centred_a, centred_a, hn::MulAdd(centred_b, centred_b, squares));
      low = hn::Min(low, hn::Min(a, b));
      high = hn::Max(high, hn::Max(a, b));
      const auto bin_of = [&](Reals<Real> x) HWY_ATTR {
        const Words<Real> key = as_words<Real>(clamp(hn::Sub(x, origin), as_reals<Real>(first), last));
        // Some targets clamp NaN to NaN, so the mask keeps its bin in range.
        return hn::And(hn::ShiftRightSame(hn::Sub(key, first), shift), words<Real>(BitBins::kCount - 1));
      };
      hn::Store(bin_of(a), kWords<Real>, bin + i);
      hn::Store(bin_of(b), kWords<Real>, bin + i + kLanes<Real>);
    };
    std::uint32_t* counts = counts_;
    for (std::size_t i = 0; i < kLag; i += kStep) measure(i);
    for (std::size_t i = 0; i + kLag < count; i += kStep) {
      measure(i + kLag);
#pragma GCC unroll 32
      for (std::size_t j = 0; j < kStep; ++j) ++counts[bin[i + j]];
    }
    for (const Bits<Real> index : std::span(bin, count).last(kLag)) ++counts[index];
    if (!hn::AllTrue(kReals<Real>, hn::Lt(hn::Abs(sum), reals<Real>(std::numeric_limits<Real>::infinity())))) {
      for (const Bits<Real> index : std::span(bin, count)) --counts[index];
      return false;
    }

    accumulate(sum, accumulators_);
    accumulate(squares, accumulators_ + kMostLanes<Real>);
    widen(0, hn::GetLane(hn::MinOfLanes(kReals<Real>, low)), hn::GetLane(hn::MaxOfLanes(kReals<Real>, high)));
    return true;
  }

  const TallyTarget<Real>& target_;
  Real* accumulators_;
  std::uint32_t* counts_;
  std::int64_t* lowest_;
  std::int64_t* highest_;
  std::int64_t& first_invalid_;
};

}  // namespace giveortake::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

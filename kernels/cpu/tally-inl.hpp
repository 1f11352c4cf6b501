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

HWY_INLINE Reals joined(const Reals (&chains)[kChains]) {
  return hn::Add(hn::Add(chains[0], chains[1]), hn::Add(chains[2], chains[3]));
}

HWY_INLINE void accumulate(Reals values, double* accumulator) {
  store(hn::Add(load(accumulator), values), accumulator);
}

/// `count` values followed by zeros, which add nothing to a sum. Only the last block of a replicate is copied.
HWY_INLINE const double* padded(const double* values, std::size_t count, double* spare) {
  if (HWY_LIKELY(count == kBlock)) return values;
  std::fill(std::copy_n(values, count, spare), spare + kBlock, 0.0);
  return spare;
}

HWY_INLINE void add_moments(const double* values, std::size_t count, double* accumulators) {
  HWY_ALIGN double spare[kBlock];
  values = padded(values, count, spare);
  Reals sum[kChains] = {reals(0), reals(0), reals(0), reals(0)};
  Reals squares[kChains] = {reals(0), reals(0), reals(0), reals(0)};
  for (std::size_t i = 0; i < kBlock; i += kChains * kLanes) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kChains; ++k) {
      const Reals x = load(values + i + k * kLanes);
      sum[k] = hn::Add(sum[k], x);
      squares[k] = hn::MulAdd(x, x, squares[k]);
    }
  }
  accumulate(joined(sum), accumulators);
  accumulate(joined(squares), accumulators + kMostLanes);
}

HWY_INLINE void add_products(const double* a, const double* b, std::size_t count, double* accumulator) {
  HWY_ALIGN double spare[2][kBlock];
  a = padded(a, count, spare[0]);
  b = padded(b, count, spare[1]);
  Reals sum[kChains] = {reals(0), reals(0), reals(0), reals(0)};
  for (std::size_t i = 0; i < kBlock; i += kChains * kLanes) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kChains; ++k)
      sum[k] = hn::MulAdd(load(a + i + k * kLanes), load(b + i + k * kLanes), sum[k]);
  }
  accumulate(joined(sum), accumulator);
}

/// One output's share of a workspace.
class OutputTally {
 public:
  OutputTally(Workspace& workspace, std::size_t number)
      : target_(workspace.targets[number]),
        accumulators_(workspace.accumulators.get() + target_.first_sum * kMostLanes),
        counts_(workspace.counts.data() + target_.first_count),
        lowest_(workspace.extremes.lowest.data() + target_.first_extreme),
        highest_(workspace.extremes.highest.data() + target_.first_extreme),
        first_invalid_(workspace.extremes.first_invalid[number]) {}

  /// The block holds `count` samples, numbered from `first_number` in steps of `step`.
  HWY_NOINLINE void add(const double* y, std::size_t count, std::uint64_t first_number, std::uint64_t step) {
    if (HWY_LIKELY(count == kBlock && target_.edges == nullptr) && add_if_all_finite(y)) return;

    std::uint32_t searched[kBlock];
    if (target_.edges != nullptr) count_each_at_most(target_.edges, target_.bins - 1, y, searched);
    HWY_ALIGN double centred[kBlock];
    const Centring centring = target_.centring;
    for (std::size_t i = 0; i < count; ++i) {
      if (!is_finite(y[i])) {
        centred[i] = 0;
        ++counts_[target_.bins];
        first_invalid_ = std::min(first_invalid_, static_cast<std::int64_t>(first_number + i * step));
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
  HWY_INLINE void widen(std::size_t extreme, double low, double high) {
    if (to_ordinal(low) < lowest_[extreme]) lowest_[extreme] = to_ordinal(low);
    if (to_ordinal(high) > highest_[extreme]) highest_[extreme] = to_ordinal(high);
  }

  /// The usual case. It tests the sum once instead of each value, and changes nothing if that is not finite.
  HWY_INLINE bool add_if_all_finite(const double* y) {
    const BitBins bins = target_.bit_bins;
    const Reals scale = reals(target_.centring.scale);
    const Reals offset = reals(-target_.centring.centre * target_.centring.scale);
    const Reals origin = reals(bins.origin);
    const Words first = words(bins.start(0));
    const Reals last = as_reals(words(bins.start(BitBins::kCount - 1)));
    const int shift = static_cast<int>(bins.shift);

    HWY_ALIGN std::uint64_t bin[kBlock];
    Reals sum = reals(0);
    Reals squares = reals(0);
    Reals low = load(y);
    Reals high = low;
    for (std::size_t i = 0; i < kBlock; i += 2 * kLanes) {
      const Reals a = load(y + i);
      const Reals b = load(y + i + kLanes);
      const Reals centred_a = hn::MulAdd(a, scale, offset);
      const Reals centred_b = hn::MulAdd(b, scale, offset);
      sum = hn::Add(sum, hn::Add(centred_a, centred_b));
      squares = hn::MulAdd(centred_a, centred_a, hn::MulAdd(centred_b, centred_b, squares));
      low = hn::Min(low, hn::Min(a, b));
      high = hn::Max(high, hn::Max(a, b));
      const auto bin_of = [&](Reals x) HWY_ATTR {
        return hn::ShiftRightSame(hn::Sub(as_words(clamp(hn::Sub(x, origin), as_reals(first), last)), first),
                                  shift);
      };
      hn::Store(bin_of(a), kWords, bin + i);
      hn::Store(bin_of(b), kWords, bin + i + kLanes);
    }
    if (!hn::AllTrue(kReals, hn::Lt(hn::Abs(sum), reals(kInfinity)))) return false;

    accumulate(sum, accumulators_);
    accumulate(squares, accumulators_ + kMostLanes);
    widen(0, hn::GetLane(hn::MinOfLanes(kReals, low)), hn::GetLane(hn::MaxOfLanes(kReals, high)));
    std::uint32_t* counts = counts_;
#pragma GCC unroll 8
    for (const std::uint64_t index : bin) ++counts[index];
    return true;
  }

  const TallyTarget& target_;
  double* accumulators_;
  std::uint32_t* counts_;
  std::int64_t* lowest_;
  std::int64_t* highest_;
  std::int64_t& first_invalid_;
};

}  // namespace giveortake::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Curves over a block. Each follows its scalar twin in distributions/curve.hpp, step for step.
#if defined(GIVEORTAKE_CURVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GIVEORTAKE_CURVES_INL
#undef GIVEORTAKE_CURVES_INL
#else
#define GIVEORTAKE_CURVES_INL
#endif

#include "kernels/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace giveortake::cpu::HWY_NAMESPACE {

/// Coefficients `power` and `power + 1` of each lane's row. Loading pairs and interleaving them is much quicker
/// than a gather for each coefficient.
HWY_INLINE void load_coefficients(const double* const* rows, int power, Reals& even, Reals& odd) {
#if HWY_TARGET == HWY_SCALAR
  even = reals(rows[0][power]);
  odd = reals(rows[0][power + 1]);
#else
  const auto pairs = [&](auto self, auto tag, const double* const* row) HWY_ATTR {
    if constexpr (hn::MaxLanes(decltype(tag)()) == 2) {
      return hn::Load(tag, row[0] + power);
    } else {
      const hn::Half<decltype(tag)> half;
      return hn::Combine(tag, self(self, half, row + hn::MaxLanes(half)), self(self, half, row));
    }
  };
  const Reals of_even_lanes = pairs(pairs, kReals, rows);
  const Reals of_odd_lanes = pairs(pairs, kReals, rows + 1);
  even = hn::InterleaveLower(kReals, of_even_lanes, of_odd_lanes);
  odd = hn::InterleaveUpper(kReals, of_even_lanes, of_odd_lanes);
#endif
}

HWY_INLINE Reals horner(const Polynomial* table, const std::uint64_t* byte_offsets, Reals t) {
  const double* rows[kLanes];
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    rows[lane] = reinterpret_cast<const double*>(reinterpret_cast<const char*>(table) + byte_offsets[lane]);
  }
  Reals even;
  Reals odd;
  load_coefficients(rows, Polynomial::kTerms - 2, even, odd);
  Reals sum = hn::MulAdd(odd, t, even);
#pragma GCC unroll 4
  for (int power = Polynomial::kTerms - 4; power >= 0; power -= 2) {
    load_coefficients(rows, power, even, odd);
    sum = hn::MulAdd(hn::MulAdd(sum, t, odd), t, even);
  }
  return sum;
}

/// Applies a curve's location, scale and ends to standard values.
class Placement {
 public:
  explicit Placement(const Curve& curve)
      : location_(reals(curve.location)),
        scale_(reals(curve.scale)),
        low_(reals(curve.low)),
        high_(reals(curve.high)) {}

  HWY_INLINE Reals operator()(Reals x) const { return clamp(hn::MulAdd(x, scale_, location_), low_, high_); }

 private:
  Reals location_, scale_, low_, high_;
};

/// About this many tables keep their likely rows in the nearest caches.
inline constexpr std::size_t kCachedTables = 32;

/// The rows of the nine octaves nearest the median, which take all but 1 in 512 of the draws.
HWY_INLINE void prefetch_likely_rows(const Curve& curve) {
  if (curve.kind != Curve::Kind::kTable) return;
  const Polynomial* median = curve.rows + 2 * (quantile_rows::kCells - 1);
  for (int back = 1; back <= 9 * 4 * 2; ++back) __builtin_prefetch(median - back, 0, 2);
}

HWY_NOINLINE inline void table_block(const Curve& curve, const double* u, double* out) {
  using namespace quantile_rows;
  HWY_ALIGN std::uint64_t offsets[kBlock];
  HWY_ALIGN double t[kBlock];
  for (std::size_t i = 0; i < kBlock; i += kLanes) {
    const Reals lower = load(u + i);
    const Reals upper = hn::Sub(reals(1), lower);
    const Words v = as_words(hn::Min(lower, upper));
    const Words cell = hn::Sub(hn::ShiftRight<kFractionBits>(v), words(kFirstCell));
    const Words side = as_words(hn::IfThenElseZero(hn::Lt(upper, lower), as_reals(words(sizeof(Polynomial)))));
    hn::Store(hn::Or(hn::ShiftLeft<7>(cell), side), kWords, offsets + i);
    store(hn::Sub(as_reals(hn::Or(hn::And(v, words(kFractionMask)), words(kBitsOfEight))), reals(9)), t + i);
  }
  const Placement place(curve);
  const Polynomial* rows = curve.rows;
  if (curve.knot_count == 0) {
    for (std::size_t i = 0; i < kBlock; i += kLanes) store(place(horner(rows, offsets + i, load(t + i))), out + i);
    return;
  }
  for (std::size_t i = 0; i < kBlock; i += kLanes) {
    Reals x = horner(rows, offsets + i, load(t + i));
    if (HWY_UNLIKELY(!hn::AllTrue(kReals, hn::Eq(x, x)))) {  // a lane is in a row that is split into pieces
      store(x, t + i);
      for (std::size_t j = i; j < i + kLanes; ++j) {
        if (is_nan(t[j])) t[j] = table_value(curve, u[j]);
      }
      x = load(t + i);
    }
    store(place(x), out + i);
  }
}

HWY_NOINLINE inline void normal_cdf_block(const Curve& curve, const double* z, double* out) {
  HWY_ALIGN std::uint64_t offsets[kBlock];
  HWY_ALIGN double t[kBlock];
  for (std::size_t i = 0; i < kBlock; i += kLanes) {
    const Reals position = hn::Min(hn::Mul(hn::Abs(load(z + i)), reals(normal_rows::kPerDeviation)),
                                   reals(normal_rows::kLastPosition));
    const Reals row = hn::Floor(position);
    // Adding 2^52 leaves a small whole number in the low bits.
    hn::Store(hn::ShiftLeft<6>(hn::And(as_words(hn::Add(row, reals(0x1p52))), words(0xFF))), kWords, offsets + i);
    store(hn::MulAdd(hn::Sub(position, row), reals(2), reals(-1)), t + i);
  }
  const Placement place(curve);
  const Polynomial* rows = curve.rows;
  for (std::size_t i = 0; i < kBlock; i += kLanes) {
    const Reals tail = horner(rows, offsets + i, load(t + i));
    store(place(hn::IfThenElse(hn::Lt(load(z + i), reals(0)), tail, hn::Sub(reals(1), tail))), out + i);
  }
}

HWY_NOINLINE inline void triangular_block(const Curve& curve, const double* u, double* out) {
  const Placement place(curve);
  const Reals mode = reals(curve.mode);
  const Reals one = reals(1);
  for (std::size_t i = 0; i < kBlock; i += kLanes) {
    const Reals x = load(u + i);
    const RealMask rising = hn::Lt(x, mode);
    const Reals root =
        hn::Sqrt(hn::IfThenElse(rising, hn::Mul(x, mode), hn::Mul(hn::Sub(one, x), hn::Sub(one, mode))));
    store(place(hn::IfThenElse(rising, root, hn::Sub(one, root))), out + i);
  }
}

HWY_INLINE void curve_block(const Curve& curve, const double* x, double* out) {
  switch (curve.kind) {
    case Curve::Kind::kTable:
      return table_block(curve, x, out);
    case Curve::Kind::kTriangular:
      return triangular_block(curve, x, out);
    case Curve::Kind::kNormalCdf:
      return normal_cdf_block(curve, x, out);
    case Curve::Kind::kLinear: {
      const Placement place(curve);
      for (std::size_t i = 0; i < kBlock; i += kLanes) store(place(load(x + i)), out + i);
      return;
    }
    case Curve::Kind::kSteps: {
      std::uint32_t step[kBlock];
      count_each_at_most(curve.knots, curve.knot_count, x, step);
      for (std::size_t i = 0; i < kBlock; ++i) out[i] = curve.values[step[i]];
      return;
    }
  }
}

}  // namespace giveortake::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

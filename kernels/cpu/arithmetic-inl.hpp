// Arithmetic over a block, with the meanings of kernels/operations.hpp.
#if defined(GIVEORTAKE_ARITHMETIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GIVEORTAKE_ARITHMETIC_INL
#undef GIVEORTAKE_ARITHMETIC_INL
#else
#define GIVEORTAKE_ARITHMETIC_INL
#endif

#include <hwy/contrib/math/math-inl.h>

#include <limits>
#include <numbers>

#include "kernels/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace giveortake::cpu::HWY_NAMESPACE {

template <class Real>
HWY_INLINE RealMask<Real> within(Reals<Real> x, Real low, Real high) {
  return hn::And(hn::Ge(x, reals<Real>(low)), hn::Le(x, reals<Real>(high)));
}

/// Operations that every target does exactly. Min, Max and Ne treat NaN differently from one target to another, so
/// NaN is put back afterwards.
template <Op kOp, class Real>
HWY_INLINE Reals<Real> exact_lanes(Reals<Real> a, [[maybe_unused]] Reals<Real> b, [[maybe_unused]] Reals<Real> c) {
  [[maybe_unused]] const Reals<Real> one = reals<Real>(1);
  [[maybe_unused]] const auto unless_nan = [&](Reals<Real> result) HWY_ATTR {
    return hn::IfThenElse(hn::And(hn::Eq(a, a), hn::Eq(b, b)), result, reals<Real>(not_a_number<Real>()));
  };
  // From 2^52 every double is whole (from 2^23, every float), and the emulated Floor and Ceil of older targets
  // overflow. They also lose the sign of ceil(-0.5).
  [[maybe_unused]] const auto if_fractional = [&](Reals<Real> rounded) HWY_ATTR {
    return hn::IfThenElse(
        hn::Lt(hn::Abs(a), as_reals<Real>(words<Real>(bits_of_power_of_two<Real>(kMantissaBits<Real>)))),
        hn::CopySign(rounded, a), a);
  };
  if constexpr (kOp == Op::kNegate) return hn::Neg(a);
  if constexpr (kOp == Op::kAbs) return hn::Abs(a);
  if constexpr (kOp == Op::kSqrt) return hn::Sqrt(a);
  if constexpr (kOp == Op::kFloor) return if_fractional(hn::Floor(a));
  if constexpr (kOp == Op::kCeil) return if_fractional(hn::Ceil(a));
  if constexpr (kOp == Op::kAdd) return hn::Add(a, b);
  if constexpr (kOp == Op::kSubtract) return hn::Sub(a, b);
  if constexpr (kOp == Op::kMultiply) return hn::Mul(a, b);
  if constexpr (kOp == Op::kDivide) return hn::Div(a, b);
  if constexpr (kOp == Op::kMin) return unless_nan(hn::Min(a, b));
  if constexpr (kOp == Op::kMax) return unless_nan(hn::Max(a, b));
  if constexpr (kOp == Op::kLess) return unless_nan(hn::IfThenElseZero(hn::Lt(a, b), one));
  if constexpr (kOp == Op::kLessEqual) return unless_nan(hn::IfThenElseZero(hn::Le(a, b), one));
  if constexpr (kOp == Op::kEqual) return unless_nan(hn::IfThenElseZero(hn::Eq(a, b), one));
  if constexpr (kOp == Op::kNotEqual) return unless_nan(hn::IfThenZeroElse(hn::Eq(a, b), one));
  if constexpr (kOp == Op::kIf)
    return hn::IfThenElse(hn::Eq(a, a), hn::IfThenElse(hn::Eq(a, reals<Real>(0)), c, b), a);
}

/// Highway's functions return finite nonsense outside their ranges; `trusted` marks the lanes that are inside.
template <Op kOp, class Real>
HWY_INLINE Reals<Real> transcendental_lanes(Reals<Real> a, [[maybe_unused]] Reals<Real> b,
                                            RealMask<Real>& trusted) {
  if constexpr (kOp == Op::kExp) {
    constexpr Real kReach = kIsSingle<Real> ? 86 : 706;
    trusted = within<Real>(a, -kReach, kReach);
    return hn::Exp(kReals<Real>, hn::IfThenElseZero(trusted, a));
  } else if constexpr (kOp == Op::kLog || kOp == Op::kLog10 || kOp == Op::kPower) {
    trusted = within<Real>(a, std::numeric_limits<Real>::min(),
                           from_bits<Real>(bits_of_power_of_two<Real>(kExponentBias<Real>)));
    const Reals<Real> logarithm = hn::Log(kReals<Real>, hn::IfThenElse(trusted, a, reals<Real>(1)));
    if constexpr (kOp == Op::kLog) return logarithm;
    if constexpr (kOp == Op::kLog10) return hn::Mul(logarithm, reals<Real>(std::numbers::log10e_v<Real>));
    // The logarithm's rounding is multiplied by this, which keeps a double power within 2e-14.
    const Reals<Real> exponent = hn::Mul(logarithm, b);
    trusted = hn::And(trusted, within<Real>(exponent, -64, 64));
    return hn::Exp(kReals<Real>, hn::IfThenElseZero(trusted, exponent));
  } else {
    constexpr Real kReach = kIsSingle<Real> ? 1000 : 39000;
    trusted = within<Real>(a, -kReach, kReach);
    const Reals<Real> angle = hn::IfThenElseZero(trusted, a);
    if constexpr (kOp == Op::kSin) return hn::Sin(kReals<Real>, angle);
    if constexpr (kOp == Op::kCos) return hn::Cos(kReals<Real>, angle);
    return hn::Div(hn::Sin(kReals<Real>, angle), hn::Cos(kReals<Real>, angle));
  }
}

template <Op kOp, class Real>
HWY_NOINLINE void transcendental_block(const Real* a, const Real* b, Real* out) {
  for (std::size_t i = 0; i < kBlock<Real>; i += kLanes<Real>) {
    RealMask<Real> trusted;
    Reals<Real> result =
        transcendental_lanes<kOp, Real>(load(a + i), load((kOp == Op::kPower ? b : a) + i), trusted);
    if (HWY_UNLIKELY(!hn::AllTrue(kReals<Real>, trusted))) {
      HWY_ALIGN Real lanes[kLanes<Real>];
      store(hn::IfThenElse(trusted, result, reals<Real>(not_a_number<Real>())), lanes);
      for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
        if (is_nan(lanes[lane])) lanes[lane] = apply<kOp>(a[i + lane], kOp == Op::kPower ? b[i + lane] : 0);
      }
      result = load(lanes);
    }
    store(result, out + i);
  }
}

template <class Real>
struct ArithmeticBlock {
  const Instruction& instruction;
  Real* slots;

  template <Op kOp>
  void operator()() const {
    const Real* a = slots + instruction.a * kBlock<Real>;
    const Real* b = operand_count(kOp) > 1 ? slots + instruction.b * kBlock<Real> : a;
    const Real* c = operand_count(kOp) > 2 ? slots + instruction.payload * kBlock<Real> : a;
    Real* out = slots + instruction.out * kBlock<Real>;
    if constexpr (is_transcendental(kOp)) {
      if ((instruction.flags & Instruction::kExact) == 0) return transcendental_block<kOp>(a, b, out);
      for (std::size_t i = 0; i < kBlock<Real>; ++i) out[i] = apply<kOp>(a[i], b[i]);
    } else if (takes_immediate(kOp) && (instruction.flags & Instruction::kImmediate) != 0) {
      const Reals<Real> constant = reals<Real>(static_cast<Real>(from_bits(instruction.payload)));
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kBlock<Real>; i += kLanes<Real>)
        store(exact_lanes<kOp, Real>(load(a + i), constant, constant), out + i);
    } else {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kBlock<Real>; i += kLanes<Real>)
        store(exact_lanes<kOp, Real>(load(a + i), load(b + i), load(c + i)), out + i);
    }
  }
};

}  // namespace giveortake::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

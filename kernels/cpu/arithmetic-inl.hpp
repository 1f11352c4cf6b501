// Arithmetic over a block, with the meanings of kernels/operations.hpp.
#if defined(GIVEORTAKE_ARITHMETIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GIVEORTAKE_ARITHMETIC_INL
#undef GIVEORTAKE_ARITHMETIC_INL
#else
#define GIVEORTAKE_ARITHMETIC_INL
#endif

#include <hwy/contrib/math/math-inl.h>

#include <numbers>

#include "kernels/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace giveortake::cpu::HWY_NAMESPACE {

constexpr bool is_transcendental(Op op) { return (op >= Op::kExp && op <= Op::kTan) || op == Op::kPower; }

HWY_INLINE RealMask within(Reals x, double low, double high) {
  return hn::And(hn::Ge(x, reals(low)), hn::Le(x, reals(high)));
}

/// Operations that every target does exactly. Min, Max and Ne treat NaN differently from one target to another, so
/// NaN is put back afterwards.
template <Op kOp>
HWY_INLINE Reals exact_lanes(Reals a, [[maybe_unused]] Reals b, [[maybe_unused]] Reals c) {
  [[maybe_unused]] const Reals one = reals(1);
  [[maybe_unused]] const auto unless_nan = [&](Reals result) HWY_ATTR {
    return hn::IfThenElse(hn::And(hn::Eq(a, a), hn::Eq(b, b)), result, reals(not_a_number()));
  };
  // From 2^52 every double is whole, and the emulated Floor and Ceil of older targets overflow. They also
  // lose the sign of ceil(-0.5).
  [[maybe_unused]] const auto if_fractional = [&](Reals rounded) HWY_ATTR {
    return hn::IfThenElse(hn::Lt(hn::Abs(a), reals(0x1p52)), hn::CopySign(rounded, a), a);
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
  if constexpr (kOp == Op::kIf) return hn::IfThenElse(hn::Eq(a, a), hn::IfThenElse(hn::Eq(a, reals(0)), c, b), a);
}

/// Highway's functions return finite nonsense outside their ranges; `trusted` marks the lanes that are inside.
template <Op kOp>
HWY_INLINE Reals transcendental_lanes(Reals a, [[maybe_unused]] Reals b, RealMask& trusted) {
  if constexpr (kOp == Op::kExp) {
    trusted = within(a, -706, 706);
    return hn::Exp(kReals, hn::IfThenElseZero(trusted, a));
  } else if constexpr (kOp == Op::kLog || kOp == Op::kLog10 || kOp == Op::kPower) {
    trusted = within(a, 0x1p-1022, 0x1p1023);
    const Reals logarithm = hn::Log(kReals, hn::IfThenElse(trusted, a, reals(1)));
    if constexpr (kOp == Op::kLog) return logarithm;
    if constexpr (kOp == Op::kLog10) return hn::Mul(logarithm, reals(std::numbers::log10e));
    // The logarithm's rounding is multiplied by this, which keeps a power within 2e-14.
    const Reals exponent = hn::Mul(logarithm, b);
    trusted = hn::And(trusted, within(exponent, -64, 64));
    return hn::Exp(kReals, hn::IfThenElseZero(trusted, exponent));
  } else {
    trusted = within(a, -39000, 39000);
    const Reals angle = hn::IfThenElseZero(trusted, a);
    if constexpr (kOp == Op::kSin) return hn::Sin(kReals, angle);
    if constexpr (kOp == Op::kCos) return hn::Cos(kReals, angle);
    return hn::Div(hn::Sin(kReals, angle), hn::Cos(kReals, angle));
  }
}

template <Op kOp>
HWY_NOINLINE void transcendental_block(const double* a, const double* b, double* out) {
  for (std::size_t i = 0; i < kBlock; i += kLanes) {
    RealMask trusted;
    Reals result = transcendental_lanes<kOp>(load(a + i), load((kOp == Op::kPower ? b : a) + i), trusted);
    if (HWY_UNLIKELY(!hn::AllTrue(kReals, trusted))) {
      HWY_ALIGN double lanes[kLanes];
      store(hn::IfThenElse(trusted, result, reals(not_a_number())), lanes);
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        if (is_nan(lanes[lane])) lanes[lane] = apply<kOp>(a[i + lane], kOp == Op::kPower ? b[i + lane] : 0);
      }
      result = load(lanes);
    }
    store(result, out + i);
  }
}

struct ArithmeticBlock {
  const Instruction& instruction;
  double* slots;

  template <Op kOp>
  void operator()() const {
    const double* a = slots + instruction.a * kBlock;
    const double* b = operand_count(kOp) > 1 ? slots + instruction.b * kBlock : a;
    const double* c = operand_count(kOp) > 2 ? slots + instruction.payload * kBlock : a;
    double* out = slots + instruction.out * kBlock;
    if constexpr (is_transcendental(kOp)) {
      if ((instruction.flags & Instruction::kExact) == 0) return transcendental_block<kOp>(a, b, out);
      for (std::size_t i = 0; i < kBlock; ++i) out[i] = apply<kOp>(a[i], b[i]);
    } else if (takes_immediate(kOp) && (instruction.flags & Instruction::kImmediate) != 0) {
      const Reals constant = as_reals(words(instruction.payload));
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kBlock; i += kLanes)
        store(exact_lanes<kOp>(load(a + i), constant, constant), out + i);
    } else {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kBlock; i += kLanes)
        store(exact_lanes<kOp>(load(a + i), load(b + i), load(c + i)), out + i);
    }
  }
};

}  // namespace giveortake::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

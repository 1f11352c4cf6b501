#pragma once

#include <cmath>
#include <cstdint>

#include "distributions/host_device.hpp"

namespace giveortake {

enum class Op : std::uint8_t {
  // Leaves.
  kConstant,
  kInput,    // only in a model's graph: replaced before a tape is made
  kUniform,  // the next value of a random stream
  kLoad,     // a column that the host supplies
  // One operand.
  kCurve,
  kNegate,
  kAbs,
  kSqrt,
  kExp,
  kLog,
  kLog10,
  kSin,
  kCos,
  kTan,
  kFloor,
  kCeil,
  // Two operands.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kPower,
  kMin,
  kMax,
  kLess,
  kLessEqual,
  kEqual,
  kNotEqual,
  // Three operands.
  kIf,
  // Effects, which end a tape's data flow.
  kTally,     // bins, extremes, and the centred sum and sum of squares
  kMoments,   // the sum and the sum of squares
  kProducts,  // the sum of a * b
  kStore,     // a column for the host
};

GIVEORTAKE_HOST_DEVICE constexpr int operand_count(Op op) {
  if (op < Op::kCurve) return 0;
  if (op == Op::kIf) return 3;
  return (op >= Op::kAdd && op < Op::kIf) || op == Op::kProducts ? 2 : 1;
}

GIVEORTAKE_HOST_DEVICE double not_a_number() { return from_bits(0x7FF8000000000000); }

/// A GPU's pow and log10 may be a rounding off, which floor() or == would turn into a wrong answer.
GIVEORTAKE_HOST_DEVICE double exact_where_whole_power(double base, double exponent) {
  const double power = pow(base, exponent);
  const bool whole = exponent >= 0 && base == rint(base) && exponent == rint(exponent);
  return whole ? rint(power) : power;
}

GIVEORTAKE_HOST_DEVICE double exact_where_whole_log10(double x) {
  const double logarithm = log10(x);
  const double decade = rint(logarithm);
  if (!(fabs(logarithm - decade) < 1e-13 && fabs(decade) <= 22)) return logarithm;
  double power = 1;
  for (int i = static_cast<int>(fabs(decade)); i > 0; --i) power *= 10;
  return x == (decade < 0 ? 1 / power : power) ? decade : logarithm;
}

/// The meaning of each arithmetic operation. NaN spreads through all of them, but for the branch not taken.
template <Op kOp>
GIVEORTAKE_HOST_DEVICE double apply(double a, [[maybe_unused]] double b = 0, [[maybe_unused]] double c = 0) {
  if constexpr (kOp == Op::kNegate) return -a;
  if constexpr (kOp == Op::kAbs) return fabs(a);
  if constexpr (kOp == Op::kSqrt) return sqrt(a);
  if constexpr (kOp == Op::kExp) return exp(a);
  if constexpr (kOp == Op::kLog) return log(a);
  if constexpr (kOp == Op::kLog10) return exact_where_whole_log10(a);
  if constexpr (kOp == Op::kSin) return sin(a);
  if constexpr (kOp == Op::kCos) return cos(a);
  if constexpr (kOp == Op::kTan) return tan(a);
  if constexpr (kOp == Op::kFloor) return floor(a);
  if constexpr (kOp == Op::kCeil) return ceil(a);
  if constexpr (kOp == Op::kAdd) return a + b;
  if constexpr (kOp == Op::kSubtract) return a - b;
  if constexpr (kOp == Op::kMultiply) return a * b;
  if constexpr (kOp == Op::kDivide) return a / b;
  if constexpr (kOp == Op::kIf) return is_nan(a) ? a : (a != 0 ? b : c);
  if constexpr (kOp >= Op::kPower && kOp < Op::kIf) {
    if (is_nan(a) || is_nan(b)) return not_a_number();
    if constexpr (kOp == Op::kPower) return exact_where_whole_power(a, b);
    if constexpr (kOp == Op::kMin) return a < b ? a : b;
    if constexpr (kOp == Op::kMax) return a > b ? a : b;
    if constexpr (kOp == Op::kLess) return a < b ? 1 : 0;
    if constexpr (kOp == Op::kLessEqual) return a <= b ? 1 : 0;
    if constexpr (kOp == Op::kEqual) return a == b ? 1 : 0;
    if constexpr (kOp == Op::kNotEqual) return a != b ? 1 : 0;
  }
}

/// Calls `action.operator()<op>()` for an arithmetic operation: the one switch behind every evaluator.
template <class Action>
GIVEORTAKE_HOST_DEVICE auto with_arithmetic(Op op, Action&& action) {
  switch (op) {
      // clang-format off
    case Op::kNegate: return action.template operator()<Op::kNegate>();
    case Op::kAbs: return action.template operator()<Op::kAbs>();
    case Op::kSqrt: return action.template operator()<Op::kSqrt>();
    case Op::kExp: return action.template operator()<Op::kExp>();
    case Op::kLog: return action.template operator()<Op::kLog>();
    case Op::kLog10: return action.template operator()<Op::kLog10>();
    case Op::kSin: return action.template operator()<Op::kSin>();
    case Op::kCos: return action.template operator()<Op::kCos>();
    case Op::kTan: return action.template operator()<Op::kTan>();
    case Op::kFloor: return action.template operator()<Op::kFloor>();
    case Op::kCeil: return action.template operator()<Op::kCeil>();
    case Op::kAdd: return action.template operator()<Op::kAdd>();
    case Op::kSubtract: return action.template operator()<Op::kSubtract>();
    case Op::kMultiply: return action.template operator()<Op::kMultiply>();
    case Op::kDivide: return action.template operator()<Op::kDivide>();
    case Op::kPower: return action.template operator()<Op::kPower>();
    case Op::kMin: return action.template operator()<Op::kMin>();
    case Op::kMax: return action.template operator()<Op::kMax>();
    case Op::kLess: return action.template operator()<Op::kLess>();
    case Op::kLessEqual: return action.template operator()<Op::kLessEqual>();
    case Op::kEqual: return action.template operator()<Op::kEqual>();
    case Op::kNotEqual: return action.template operator()<Op::kNotEqual>();
    default: return action.template operator()<Op::kIf>();
      // clang-format on
  }
}

inline double apply(Op op, double a, double b = 0, double c = 0) {
  return with_arithmetic(op, [&]<Op kOp>() { return apply<kOp>(a, b, c); });
}

}  // namespace giveortake

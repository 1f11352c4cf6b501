#pragma once

#include <cstdint>

#include "kernels/operations.hpp"

namespace giveortake {

/// One step of a tape: slot `out` = op(slot `a`, slot `b`). `out` may be one of the operands.
struct alignas(16) Instruction {
  enum Flag : std::uint8_t {
    /// The payload is the second operand. Only where takes_immediate(op).
    kImmediate = 1,
    /// The operand may take one value again and again, as 1000 in log10(1000), so a last-bit error would be a bias
    /// and not noise. Use the scalar maths library.
    kExact = 2,
  };

  Op op;
  std::uint8_t flags;
  std::uint16_t out;
  std::uint16_t a;
  std::uint16_t b;
  std::uint64_t payload;  // a constant's bits, the third slot of kIf, or the number of a table entry or a sum
};

GIVEORTAKE_HOST_DEVICE constexpr bool takes_immediate(Op op) {
  return op == Op::kAdd || op == Op::kMultiply || op == Op::kDivide;
}

}  // namespace giveortake

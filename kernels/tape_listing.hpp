#pragma once

#include <functional>
#include <string>

#include "kernels/program.hpp"

namespace giveortake {

/// A tape as text, an instruction a line. `y = 2 * x + 1`, with x uncertain, is
///
///     s0 = uniform #0
///     s0 = curve #0 s0
///     s0 = multiply s0 2
///     s0 = add s0 1
///     tally #0 s0
///
/// where s0 is a slot, and # numbers a stream, a curve, a column or a sum. `remark` may say what one stands for.
std::string listing_of(const Program& program, const std::function<std::string(const Instruction&)>& remark = {});

}  // namespace giveortake

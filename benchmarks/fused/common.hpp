// What the two hand-fused kernels share. They do less than the engine: their uniforms have 32 bits, not 52, and
// they keep no extremes and do not look for values that are not finite.
#pragma once

#include <cstdint>
#include <vector>

namespace fused {

constexpr int kInputs = 5;
constexpr int kOutputs = 3;
constexpr int kRows = 33 * 4;
constexpr int kBins = 1 << 14;

/// A polynomial of degree 7 for each quarter octave of min(u, 1 - u): a row is one cache line.
struct alignas(64) Table {
  double row[2 * kRows][8];
};

/// Price, utilization, PUE, intensity and multiplier.
std::vector<Table> fit_tables();

/// Prints JSON. `sums` has each output's sum, then its sum of squares.
void report(const double* sums, const std::vector<std::uint64_t>& counts, double seconds);

}  // namespace fused

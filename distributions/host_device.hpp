#pragma once

#include <cstdint>
#include <cstring>

/// Marks a function that both the host and a GPU kernel call. Needs no CUDA header.
#ifdef __CUDACC__
#define GIVEORTAKE_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define GIVEORTAKE_HOST_DEVICE inline
#endif

namespace giveortake {

GIVEORTAKE_HOST_DEVICE std::uint64_t to_bits(double value) {
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

GIVEORTAKE_HOST_DEVICE double from_bits(std::uint64_t bits) {
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// These tests are on integers because workstation GPUs run doubles at 1/32 to 1/64 of full rate.
GIVEORTAKE_HOST_DEVICE bool is_finite(double value) { return to_bits(value) << 1 < 0xFFE0000000000000; }
GIVEORTAKE_HOST_DEVICE bool is_nan(double value) { return to_bits(value) << 1 > 0xFFE0000000000000; }

/// An integer that sorts as the double does. Neighbouring doubles differ by 1, and -0 is just below +0.
GIVEORTAKE_HOST_DEVICE std::int64_t to_ordinal(double value) {
  const auto bits = static_cast<std::int64_t>(to_bits(value));
  return bits < 0 ? bits ^ INT64_MAX : bits;
}

GIVEORTAKE_HOST_DEVICE double from_ordinal(std::int64_t ordinal) {
  return from_bits(static_cast<std::uint64_t>(ordinal < 0 ? ordinal ^ INT64_MAX : ordinal));
}

/// How many of `count` ascending values are at most x. Takes the same number of steps for every x.
GIVEORTAKE_HOST_DEVICE std::uint32_t count_at_most(const double* sorted, std::uint32_t count, double x) {
  std::uint32_t base = 0;
  for (std::uint32_t candidates = count + 1; candidates > 1; candidates -= candidates / 2) {
    base += sorted[base + candidates / 2 - 1] <= x ? candidates / 2 : 0;
  }
  return base;
}

}  // namespace giveortake

#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

/// Marks a function that both the host and a GPU kernel call. Needs no CUDA header.
#ifdef __CUDACC__
#define GIVEORTAKE_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define GIVEORTAKE_HOST_DEVICE inline
#endif

namespace giveortake {

// Code that serves both precisions is a template on `Real`, which is double or float.
template <class Real>
inline constexpr bool kIsSingle = std::is_same_v<Real, float>;
template <class Real>
using Bits = std::conditional_t<kIsSingle<Real>, std::uint32_t, std::uint64_t>;
template <class Real>
using SignedBits = std::make_signed_t<Bits<Real>>;

template <class Real>
inline constexpr int kMantissaBits = kIsSingle<Real> ? 23 : 52;
template <class Real>
inline constexpr int kExponentBias = kIsSingle<Real> ? 127 : 1023;

template <class Real>
GIVEORTAKE_HOST_DEVICE constexpr Bits<Real> bits_of_power_of_two(int exponent) {
  return static_cast<Bits<Real>>(kExponentBias<Real> + exponent) << kMantissaBits<Real>;
}

template <class Real>
inline constexpr Bits<Real> kBitsOfInfinity = bits_of_power_of_two<Real>(kExponentBias<Real> + 1);

template <class Real>
GIVEORTAKE_HOST_DEVICE Bits<Real> to_bits(Real value) {
  static_assert(std::is_floating_point_v<Real> && sizeof(Real) == sizeof(Bits<Real>));
  Bits<Real> bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <class Real = double>
GIVEORTAKE_HOST_DEVICE Real from_bits(Bits<Real> bits) {
  Real value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// These tests are on integers because workstation GPUs run doubles at 1/32 to 1/64 of full rate.
template <class Real>
GIVEORTAKE_HOST_DEVICE bool is_finite(Real value) {
  return to_bits(value) << 1 < kBitsOfInfinity<Real> << 1;
}
template <class Real>
GIVEORTAKE_HOST_DEVICE bool is_nan(Real value) {
  if constexpr (kIsSingle<Real>) return !(value <= value);  // NOLINT(misc-redundant-expression)
  return to_bits(value) << 1 > kBitsOfInfinity<Real> << 1;
}

/// An integer that sorts as the double does. Neighbouring doubles differ by 1, and -0 is just below +0.
GIVEORTAKE_HOST_DEVICE std::int64_t to_ordinal(double value) {
  const auto bits = static_cast<std::int64_t>(to_bits(value));
  return bits < 0 ? bits ^ INT64_MAX : bits;
}

GIVEORTAKE_HOST_DEVICE double from_ordinal(std::int64_t ordinal) {
  return from_bits(static_cast<std::uint64_t>(ordinal < 0 ? ordinal ^ INT64_MAX : ordinal));
}

/// How many of `count` ascending values are at most x. Takes the same number of steps for every x.
template <class Real>
GIVEORTAKE_HOST_DEVICE std::uint32_t count_at_most(const Real* sorted, std::uint32_t count, Real x) {
  std::uint32_t base = 0;
  for (std::uint32_t candidates = count + 1; candidates > 1; candidates -= candidates / 2) {
    base += sorted[base + candidates / 2 - 1] <= x ? candidates / 2 : 0;
  }
  return base;
}

}  // namespace giveortake

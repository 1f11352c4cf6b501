#pragma once

#include "kernels/cuda/cuda_backend.hpp"

namespace giveortake {

/// The work in one sample of a program. The weights are rough: they only have to tell a CPU's job from a GPU's.
struct SampleCost {
  double cpu_nanoseconds = 0;    // on one AVX2 core
  double double_operations = 0;  // on a GPU
  double instructions = 0;       // likewise, of every kind

  static SampleCost of(const Program& program, Precision precision);

  /// Estimated from the card's specification.
  [[nodiscard]] double seconds_on(const Gpu& gpu) const;
};

}  // namespace giveortake

// Which GPUs there are, and whether each can be used.
#pragma once

#include <algorithm>

#include "kernels/cuda/memory.cuh"

namespace giveortake::gpu {

/// Of a multiprocessor: 64 on the V100, the T4 and RTX 20 series, and the A100, and 128 since.
inline int float_lanes(int major, int minor) { return major < 8 || (major == 8 && minor == 0) ? 64 : 128; }

/// Asks without creating a context, which would take memory on GPUs that the run never uses.
inline Gpu describe(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "describing itself");
  const auto number = [&](cudaDeviceAttr name) { return static_cast<double>(attribute(name, index)); };
  Gpu gpu{.index = index,
          .name = properties.name,
          .capability = std::to_string(properties.major) + "." + std::to_string(properties.minor),
          .memory = properties.totalGlobalMem,
          .floats_per_second = float_lanes(properties.major, properties.minor) * 1e3 *
                               number(cudaDevAttrClockRate) * number(cudaDevAttrMultiProcessorCount)};
  gpu.doubles_per_second = gpu.floats_per_second / number(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  constexpr int kOldestBuilt = std::min({__CUDA_ARCH_LIST__}) / 10;
  if (properties.major * 10 + properties.minor < kOldestBuilt) {
    gpu.obstacle = "this build needs compute capability " + std::to_string(kOldestBuilt / 10) + "." +
                   std::to_string(kOldestBuilt % 10) +
                   " or later; build on this machine, with a toolkit that supports it";
  } else if (attribute(cudaDevAttrComputeMode, index) == cudaComputeModeProhibited) {
    gpu.obstacle = "its compute mode is set to 'prohibited'; see nvidia-smi --compute-mode";
  }
  return gpu;
}

inline std::string explain_absence(cudaError_t status) {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver) {
    return "the NVIDIA driver supports CUDA " + std::to_string(driver / 1000) + ", but this program needs CUDA " +
           std::to_string(CUDART_VERSION / 1000) + "; update the driver, or build with an older toolkit";
  }
  if (status == cudaErrorNoDevice || status == cudaSuccess)
    return "the NVIDIA driver sees no GPU; check CUDA_VISIBLE_DEVICES";
  return std::string("the NVIDIA driver failed: ") + cudaGetErrorString(status);
}

}  // namespace giveortake::gpu

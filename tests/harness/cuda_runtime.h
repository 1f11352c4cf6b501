// Stands in for the CUDA runtime, so that the real kernels and the code that launches them run as plain C++: a
// thread for each CUDA thread, and a real device's limits. Sanitizers then see races and overruns. Warps do not
// move in step here, and nothing about speed carries over, so this never counts as a run on a GPU.
#pragma once

// The real declarations, which runtime.cpp defines. For a plain compiler, __device__ and the like vanish.
#include <cuda_runtime_api.h>

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>

// NOLINTBEGIN(clang-diagnostic-reserved-*, readability-identifier-naming): the names are CUDA's
#undef __forceinline__
#undef __launch_bounds__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __CUDA_ARCH_LIST__ 750

inline thread_local dim3 threadIdx;
inline thread_local dim3 blockIdx;
inline thread_local dim3 gridDim;

void __syncthreads();

// Every thread behaves as if it alone were active in its warp, which a real GPU is also free to do.
inline unsigned __activemask() { return 1U << threadIdx.x % 32; }
inline unsigned __match_any_sync(unsigned mask, unsigned /*value*/) { return mask; }
inline int __any_sync(unsigned /*mask*/, int predicate) { return predicate; }
inline int __ffs(int bits) { return bits == 0 ? 0 : std::countr_zero(static_cast<unsigned>(bits)) + 1; }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) << shift % 32 >> 32);
}
inline int __popc(unsigned bits) { return std::popcount(bits); }

// Relaxed, so that they do not hide a missing barrier from ThreadSanitizer.
template <class T>
T peek(const T* value) {
  return __atomic_load_n(value, __ATOMIC_RELAXED);
}

template <class T>
T atomicAdd(T* total, T amount) {
  return std::atomic_ref(*total).fetch_add(amount, std::memory_order_relaxed);
}

template <class T>
void atomicMin(T* least, T value) {
  for (T seen = peek(least);
       value < seen && !std::atomic_ref(*least).compare_exchange_weak(seen, value, std::memory_order_relaxed);) {
  }
}

template <class T>
void atomicMax(T* greatest, T value) {
  for (T seen = peek(greatest);
       value > seen && !std::atomic_ref(*greatest).compare_exchange_weak(seen, value, std::memory_order_relaxed);) {
  }
}

namespace harness {
using KernelId = void (*)();
cudaError_t allow_shared_memory(KernelId kernel, int bytes);
cudaError_t count_resident_blocks(int* blocks, std::size_t shared_bytes);
cudaError_t launch(const cudaLaunchConfig_t& config, KernelId kernel, std::function<void()> thread);
}  // namespace harness

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel kernel, cudaFuncAttribute /*attribute*/, int bytes) {
  return harness::allow_shared_memory(reinterpret_cast<harness::KernelId>(kernel), bytes);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel /*kernel*/, int /*threads*/,
                                                          std::size_t shared_bytes) {
  return harness::count_resident_blocks(blocks, shared_bytes);
}

template <class Argument>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Argument),
                               const Argument& argument) {
  static_assert(sizeof(Argument) <= 4096, "too large for a kernel's parameters");
  return harness::launch(*config, reinterpret_cast<harness::KernelId>(kernel), [=] { kernel(argument); });
}
// NOLINTEND(clang-diagnostic-reserved-*, readability-identifier-naming)

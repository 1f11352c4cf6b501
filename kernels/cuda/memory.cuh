#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/cuda/cuda_backend.hpp"

namespace giveortake::gpu {

inline std::string remedy_for(cudaError_t status) {
  const std::string toolkit =
      std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10);
  switch (status) {
    case cudaErrorMemoryAllocation:
      return "close other programs that use it";
    case cudaErrorDevicesUnavailable:
      return "another process may have it to itself, so look for one with nvidia-smi";
    case cudaErrorNoKernelImageForDevice:
      return "this build has no code for it, so run 'make clean all' on this machine";
    case cudaErrorUnsupportedPtxVersion:
      return "this build has only portable code for it, which the driver is too old to compile, so update the "
             "driver to one for CUDA " +
             toolkit + ", or run 'make clean all' on this machine";
    default:
      return "check it with nvidia-smi";
  }
}

/// Every CUDA call goes through here. `doing` completes "the GPU failed while ...".
inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // so that an error which can be survived is not reported again by the next call
  throw GpuFailure(std::string("failed while ") + doing + ": " + cudaGetErrorString(status) + "; " +
                   remedy_for(status));
}

inline std::size_t attribute(cudaDeviceAttr name, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, name, device), "describing itself");
  return static_cast<std::size_t>(value);
}

// A failure to free follows an earlier error, which is the one to report.
struct FreeDevice {
  void operator()(void* memory) const { cudaFree(memory); }
};
struct FreePinned {
  void operator()(void* memory) const { cudaFreeHost(memory); }
};

template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;

  explicit DeviceArray(std::size_t size) : size_(size) {
    void* memory = nullptr;
    if (size > 0) check(cudaMalloc(&memory, size * sizeof(T)), "allocating memory");
    data_.reset(static_cast<T*>(memory));
  }

  explicit DeviceArray(std::span<const T> values) : DeviceArray(values.size()) { write(values); }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Makes room for `size` values, keeping none.
  void reserve(std::size_t size) {
    if (size <= size_) return;
    *this = DeviceArray();
    *this = DeviceArray(size);
  }

  void write(std::span<const T> values) {
    if (values.empty()) return;
    check(cudaMemcpy(data(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice), "receiving data");
  }

  void read(std::span<T> values, std::size_t from = 0) const {
    if (values.empty()) return;
    check(cudaMemcpy(values.data(), data() + from, values.size_bytes(), cudaMemcpyDeviceToHost),
          "returning results");
  }

 private:
  std::unique_ptr<T, FreeDevice> data_;
  std::size_t size_ = 0;
};

/// Page-locked host memory, from which a copy can run while the host does other work.
using PinnedDoubles = std::unique_ptr<double[], FreePinned>;

inline PinnedDoubles pinned_doubles(std::size_t count) {
  void* memory = nullptr;
  if (count > 0) check(cudaMallocHost(&memory, count * sizeof(double)), "allocating pinned host memory");
  return PinnedDoubles(static_cast<double*>(memory));
}

}  // namespace giveortake::gpu

#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "kernels/cuda/launch.hpp"
#include "tests/harness/block_threads.hpp"
#include "tests/harness/cuda_runtime.h"
#include "tests/harness/machine.hpp"

namespace giveortake::gpu {
alignas(64) Quad<double> shared_memory[(228 << 10) / sizeof(Quad<double>)];
}

namespace harness {
namespace {

constexpr int kPinned = -1;
constexpr int kGarbage = 0x5A;  // fresh memory is never zero by luck
constexpr std::size_t kSharedWithoutAsking = 48 << 10;

struct Allocation {
  std::size_t bytes;
  int device;
};

std::mutex state_mutex;
std::map<const char*, Allocation> allocations;
std::map<std::pair<int, KernelId>, std::size_t> allowed_shared;

std::mutex launch_mutex;  // there is one shared memory, so devices take turns
BlockThreads* block_threads = nullptr;

thread_local int current_device = 0;
/// Asynchronous work waits here until something synchronises, so a host that reuses a buffer too soon is caught.
thread_local std::vector<std::function<void()>> queued;

const Device& device() { return machine().devices[current_device]; }

/// Runs one runtime call, unless the device is lost or is due to be.
template <class Call>
cudaError_t guarded(Call call) {
  const std::lock_guard lock(state_mutex);
  if (machine().failing_call >= 0 && machine().failing_call-- == 0) machine().lost = true;
  if (!machine().lost) return call();
  queued.clear();
  return cudaErrorLaunchFailure;
}

void drain() {
  for (const std::function<void()>& work : std::exchange(queued, {})) work();
}

bool lies_in(const void* pointer, std::size_t bytes, int owner) {
  const char* start = static_cast<const char*>(pointer);
  auto found = allocations.upper_bound(start);
  if (found == allocations.begin()) return false;
  --found;
  return found->second.device == owner && start + bytes <= found->first + found->second.bytes;
}

cudaError_t allocate(void** memory, std::size_t bytes, int owner) {
  return guarded([&] {
    std::size_t used = bytes;
    for (const auto& [start, allocation] : allocations) used += allocation.device == owner ? allocation.bytes : 0;
    const bool due = machine().failing_allocation >= 0 && machine().failing_allocation-- == 0;
    if (due || used > device().memory || posix_memalign(memory, 256, bytes) != 0) return cudaErrorMemoryAllocation;
    std::memset(*memory, kGarbage, bytes);
    allocations[static_cast<char*>(*memory)] = {bytes, owner};
    return cudaSuccess;
  });
}

cudaError_t release(void* memory) {
  drain();
  const std::lock_guard lock(state_mutex);
  if (allocations.erase(static_cast<char*>(memory)) == 0) std::abort();
  std::free(memory);
  return cudaSuccess;
}

void run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& kernel) {
  using giveortake::gpu::shared_memory;
  const std::lock_guard lock(launch_mutex);
  static std::unique_ptr<BlockThreads> threads;
  if (!threads || threads->size() != config.blockDim.x) threads = std::make_unique<BlockThreads>(config.blockDim.x);
  block_threads = threads.get();
  char* shared = reinterpret_cast<char*>(shared_memory);
  ASAN_POISON_MEMORY_REGION(shared + config.dynamicSmemBytes, sizeof shared_memory - config.dynamicSmemBytes);
  for (unsigned block = config.gridDim.x; block-- > 0;) {  // backwards, since blocks promise no order
    std::memset(shared, kGarbage, config.dynamicSmemBytes);
    threads->run([&](unsigned thread) {
      threadIdx.x = thread;
      blockIdx.x = block;
      gridDim = config.gridDim;
      kernel();
    });
  }
  ASAN_UNPOISON_MEMORY_REGION(shared, sizeof shared_memory);
}

}  // namespace

Machine& machine() {
  static Machine only;
  return only;
}

std::size_t live_allocations() { return allocations.size(); }

cudaError_t allow_shared_memory(KernelId kernel, int bytes) {
  return guarded([&] {
    if (device().loading_error != 0) return static_cast<cudaError_t>(device().loading_error);
    allowed_shared[{current_device, kernel}] = static_cast<std::size_t>(bytes);
    return bytes <= device().shared_per_block ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t count_resident_blocks(int* blocks, std::size_t shared_bytes) {
  return guarded([&] {
    *blocks = std::min(2, device().shared_per_multiprocessor / static_cast<int>(shared_bytes + 1024));
    return cudaSuccess;
  });
}

cudaError_t launch(const cudaLaunchConfig_t& config, KernelId kernel, std::function<void()> thread) {
  return guarded([&] {
    const auto allowed = allowed_shared.find({current_device, kernel});
    if (config.gridDim.x == 0 || config.blockDim.x == 0 || config.blockDim.x > 1024)
      return cudaErrorInvalidConfiguration;
    if (config.dynamicSmemBytes > (allowed == allowed_shared.end() ? kSharedWithoutAsking : allowed->second))
      return cudaErrorInvalidValue;
    ++machine().launches;
    queued.emplace_back([config, thread = std::move(thread)] { run_grid(config, thread); });
    return cudaSuccess;
  });
}

}  // namespace harness

// NOLINTBEGIN(clang-diagnostic-reserved-*, readability-identifier-naming): the names are CUDA's
using harness::guarded;
using harness::machine;

void __syncthreads() { harness::block_threads->meet(); }

const char* cudaGetErrorString(cudaError_t error) {
  if (error == cudaErrorMemoryAllocation) return "out of memory";
  if (error == cudaErrorDevicesUnavailable) return "busy or unavailable";
  return error == cudaErrorLaunchFailure ? "unspecified launch failure" : "invalid argument";
}

cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = machine().driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  ++machine().surveys;
  if (machine().driver_version < CUDART_VERSION) return cudaErrorInsufficientDriver;
  *count = static_cast<int>(machine().devices.size());
  return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  const harness::Device& found = machine().devices.at(device);
  std::snprintf(properties->name, sizeof properties->name, "%s", found.name);
  properties->major = found.major;
  properties->minor = found.minor;
  properties->totalGlobalMem = found.memory;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return guarded([&] {
    const harness::Device& found = machine().devices.at(device);
    *value =
        std::map<cudaDeviceAttr, int>{
            {cudaDevAttrMaxSharedMemoryPerBlockOptin, found.shared_per_block},
            {cudaDevAttrMaxSharedMemoryPerMultiprocessor, found.shared_per_multiprocessor},
            {cudaDevAttrMultiProcessorCount, found.multiprocessors},
            {cudaDevAttrClockRate, found.kilohertz},
            {cudaDevAttrSingleToDoublePrecisionPerfRatio, found.float_to_double_ratio},
            {cudaDevAttrComputeMode, found.prohibited ? cudaComputeModeProhibited : cudaComputeModeDefault}}
            .at(attribute);
    return cudaSuccess;
  });
}

cudaError_t cudaSetDevice(int device) {
  return guarded([&] {
    harness::current_device = device;
    if (device >= std::ssize(machine().devices)) return cudaErrorInvalidDevice;
    return static_cast<cudaError_t>(harness::device().starting_error);
  });
}

cudaError_t cudaDeviceSynchronize() {
  harness::drain();
  return guarded([] { return cudaSuccess; });
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return harness::allocate(memory, bytes, harness::current_device);
}
cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  return harness::allocate(memory, bytes, harness::kPinned);
}
cudaError_t cudaFree(void* memory) { return harness::release(memory); }
cudaError_t cudaFreeHost(void* memory) { return harness::release(memory); }

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  harness::drain();
  return guarded([&] {
    if (!harness::lies_in(kind == cudaMemcpyHostToDevice ? to : from, bytes, harness::current_device))
      return cudaErrorInvalidValue;
    std::memcpy(to, from, bytes);
    return cudaSuccess;
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  return guarded([&] {
    const bool valid = kind == cudaMemcpyHostToDevice && harness::lies_in(to, bytes, harness::current_device) &&
                       harness::lies_in(from, bytes, harness::kPinned);
    if (valid) harness::queued.emplace_back([=] { std::memcpy(to, from, bytes); });
    return valid ? cudaSuccess : cudaErrorInvalidValue;
  });
}
// NOLINTEND(clang-diagnostic-reserved-*, readability-identifier-naming)

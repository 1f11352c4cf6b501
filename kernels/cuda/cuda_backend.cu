#include <thrust/system_error.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/cuda/device_program.cuh"
#include "kernels/cuda/device_tally.cuh"
#include "kernels/cuda/interpreter.cuh"
#include "kernels/schedule.hpp"

namespace giveortake {
namespace gpu {
namespace {

/// A GPU that drives a display is reset if a kernel runs for about two seconds.
constexpr double kLaunchSeconds = 0.05;
constexpr std::uint64_t kMostChunksPerLaunch = 1 << 17;
constexpr std::size_t kBufferDoubles = std::size_t{16} << 20;
constexpr std::size_t kScratchDoubles = std::size_t{128} << 20;

using Kernel = void (*)(Launch);

Kernel choose_kernel(bool shared_cells, bool heavy) {
  if (heavy) return shared_cells ? run_tape<true, true> : run_tape<false, true>;
  return shared_cells ? run_tape<true, false> : run_tape<false, false>;
}

std::size_t attribute(cudaDeviceAttr name, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, name, device), "describing itself");
  return static_cast<std::size_t>(value);
}

/// One GPU's part in one run.
class Worker {
 public:
  Worker(const Job& job, Span all, int device, DeviceTables& tables, Schedule& schedule)
      : job_(job), all_(all), schedule_(schedule), program_(job, tables), tally_(job), launch_(program_.launch()) {
    const Placement placement = place(launch_, attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
                                      attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor, device));
    const auto& tape = job.program->tape;
    kernel_ = choose_kernel(
        placement.shared_cells,
        std::any_of(tape.begin(), tape.end(), [](const Instruction& step) { return is_heavy(step.op); }));
    launch_.shared_counts = placement.shared_counts;
    shared_bytes_ = placement.bytes;
    check(
        cudaFuncSetAttribute(kernel_, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(shared_bytes_)),
        "reserving shared memory");
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel_, kThreads, shared_bytes_),
          "planning a launch");

    const std::size_t columns = std::max(launch_.loaded_columns, launch_.stored_columns);
    const std::size_t doubles_per_chunk =
        std::max({columns * kChunkSamples, std::size_t{launch_.sums}, std::size_t{1}});
    most_chunks_ = std::clamp<std::uint64_t>(kBufferDoubles / doubles_per_chunk, 1,
                                             std::min(kMostChunksPerLaunch, all.size()));
    blocks_ =
        std::clamp<std::uint64_t>(resident * attribute(cudaDevAttrMultiProcessorCount, device), 1, most_chunks_);
    if (!placement.shared_cells) {
      blocks_ = std::clamp<std::uint64_t>(kScratchDoubles / launch_.cells_per_block(), 1, blocks_);
      scratch_.reserve(blocks_ * launch_.cells_per_block());
    }
    loaded_.reserve(column_offset(most_chunks_, launch_.loaded_columns, 0));
    stored_.reserve(column_offset(most_chunks_, launch_.stored_columns, 0));
    thrust::fill_n(thrust::device, stored_.data(), stored_.size(), 0.0);  // a last chunk leaves part unwritten
    for (PinnedDoubles& buffer : staging_) buffer = pinned_doubles(loaded_.size());
    launch_.scratch = scratch_.data();
    launch_.loaded = loaded_.data();
    launch_.stored = stored_.data();
  }

  /// While the GPU runs one launch, the host fills the other buffer for the next.
  void run() {
    std::uint64_t waves = 1;
    for (Span chunks = stage(waves); chunks.size() > 0;) {
      const auto started = std::chrono::steady_clock::now();
      start(chunks);
      const Span next = stage(waves);
      finish(chunks);
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
      const double growth = std::min(kLaunchSeconds / taken.count(), 16.0);
      const std::uint64_t waves_run = (chunks.size() + blocks_ - 1) / blocks_;
      waves = std::max<std::uint64_t>(1, static_cast<std::uint64_t>(growth * static_cast<double>(waves_run)));
      chunks = next;
    }
    Tally totals = tally_.totals();
    schedule_.report(0, [&](Tally& tally) { tally.merge(std::move(totals)); });
  }

 private:
  Span stage(std::uint64_t waves) {
    const Span chunks = schedule_.take(std::min(waves * blocks_, most_chunks_));
    std::swap(staging_[0], staging_[1]);
    if (launch_.loaded_columns > 0 && chunks.size() > 0) job_.feed(chunks, staging_[0].get());
    return chunks;
  }

  void start(Span chunks) {
    launch_.chunks = chunks;
    tally_.attach(launch_);
    if (launch_.loaded_columns > 0) {
      const std::size_t bytes = column_offset(chunks.size(), launch_.loaded_columns, 0) * sizeof(double);
      check(cudaMemcpyAsync(loaded_.data(), staging_[0].get(), bytes, cudaMemcpyHostToDevice), "receiving samples");
    }
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(static_cast<unsigned>(std::min(blocks_, chunks.size())));
    config.blockDim = dim3(kThreads);
    config.dynamicSmemBytes = shared_bytes_;
    check(cudaLaunchKernelEx(&config, kernel_, launch_), "starting the kernel");
  }

  void finish(Span chunks) {
    check(cudaDeviceSynchronize(), "running the kernel");
    stored_.read({job_.stored + column_offset(chunks.begin - all_.begin, launch_.stored_columns, 0),
                  column_offset(chunks.size(), launch_.stored_columns, 0)});
    std::vector<SumTree> sums = tally_.take_sums(chunks);
    schedule_.report(chunks.size(), [&](Tally& tally) {
      for (std::size_t r = 0; r < sums.size(); ++r) tally.replicates[r].sums.absorb(sums[r]);
    });
  }

  const Job& job_;
  Span all_;
  Schedule& schedule_;
  DeviceProgram program_;
  DeviceTally tally_;
  Launch launch_;
  Kernel kernel_ = nullptr;
  std::size_t shared_bytes_ = 0;
  std::uint64_t most_chunks_ = 0;
  std::uint64_t blocks_ = 0;  // as many as are resident at once: one wave
  DeviceArray<double> scratch_;
  DeviceArray<double> loaded_;
  DeviceArray<double> stored_;
  std::array<PinnedDoubles, 2> staging_;
};

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(std::vector<Gpu> gpus) : gpus_(std::move(gpus)), tables_(gpus_.size()) {}

  [[nodiscard]] std::string name() const override {
    std::string list;
    for (const Gpu& gpu : gpus_) list += (list.empty() ? "cuda:" : ",") + std::to_string(gpu.index);
    return list;
  }

  [[nodiscard]] std::string description() const override {
    std::string list;
    for (const Gpu& gpu : gpus_) list += (list.empty() ? "" : " + ") + gpu.name;
    return list;
  }

  Tally run_chunks(const Job& job, Span chunks, const Control& control) override {
    Schedule schedule(job, chunks, control);
    return schedule.run(static_cast<unsigned>(std::min<std::uint64_t>(gpus_.size(), chunks.size())),
                        [&](unsigned worker) {
                          if (chunks.size() == 0) return;
                          check(cudaSetDevice(gpus_[worker].index), "starting up");
                          try {
                            Worker(job, chunks, gpus_[worker].index, tables_[worker], schedule).run();
                          } catch (const thrust::system_error& error) {
                            check(static_cast<cudaError_t>(error.code().value()), "adding up results");
                            throw;
                          }
                        });
  }

 private:
  std::vector<Gpu> gpus_;
  std::vector<DeviceTables> tables_;
};

/// Asks without creating a context, which would take memory on GPUs that the run never uses.
Gpu describe(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "describing itself");
  constexpr double kFloatLanes = 128;
  Gpu gpu{.index = index,
          .name = properties.name,
          .capability = std::to_string(properties.major) + "." + std::to_string(properties.minor),
          .memory = properties.totalGlobalMem,
          .doubles_per_second = kFloatLanes * 1e3 * static_cast<double>(attribute(cudaDevAttrClockRate, index)) *
                                static_cast<double>(attribute(cudaDevAttrMultiProcessorCount, index)) /
                                static_cast<double>(attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, index))};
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

std::string explain_absence(cudaError_t status) {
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

}  // namespace
}  // namespace gpu

GpuSurvey survey_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) return {.obstacle = gpu::explain_absence(status)};
  GpuSurvey survey;
  for (int index = 0; index < count; ++index) {
    try {
      survey.gpus.push_back(gpu::describe(index));
    } catch (const std::runtime_error& error) {
      survey.gpus.push_back({.index = index, .name = "unknown GPU", .obstacle = error.what()});
    }
  }
  return survey;
}

std::unique_ptr<Backend> make_cuda_backend(const std::vector<Gpu>& gpus) {
  return std::make_unique<gpu::CudaBackend>(gpus);
}

}  // namespace giveortake

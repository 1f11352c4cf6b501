#include <thrust/system_error.h>

#include <algorithm>

#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/cuda/survey.cuh"
#include "kernels/cuda/worker.cuh"

namespace giveortake {
namespace gpu {
namespace {

class CudaBackend final : public Backend {
 public:
  CudaBackend(std::vector<Gpu> gpus, const LaunchLimits& limits)
      : gpus_(std::move(gpus)), limits_(limits), tables_(gpus_.size()) {}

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
    const Steps steps(*job.program);
    const auto work = [&](unsigned worker) {
      if (chunks.size() == 0) return;
      const int device = gpus_[worker].index;
      check(cudaSetDevice(device), "starting up");
      try {
        with_real(job.program->precision, [&]<class Real>() {
          Worker<Real>(job, steps, chunks.size(), device, limits_, tables_[worker], schedule).run();
        });
      } catch (const thrust::system_error& error) {
        check(static_cast<cudaError_t>(error.code().value()), "adding up results");
        throw;
      }
    };
    return schedule.run(static_cast<unsigned>(std::min<std::uint64_t>(gpus_.size(), chunks.size())), work);
  }

 private:
  std::vector<Gpu> gpus_;
  LaunchLimits limits_;
  std::vector<DeviceTables> tables_;
};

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

void probe(const Gpu& candidate) {
  constexpr std::size_t kRoomForAUsualRun = std::size_t{64} << 20;
  gpu::check(cudaSetDevice(candidate.index), "starting up");
  gpu::allow_all_shared_memory(gpu::run_steps<double, true, false>, candidate.index);
  const gpu::DeviceArray<char> room(kRoomForAUsualRun);
}

std::unique_ptr<Backend> make_cuda_backend(const std::vector<Gpu>& gpus, const LaunchLimits& limits) {
  return std::make_unique<gpu::CudaBackend>(gpus, limits);
}

}  // namespace giveortake

#include "host/engine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"

namespace giveortake {
namespace {

// Both are assumed, not measured.
constexpr double kGpuStartSeconds = 0.4;  // to load the driver and make a context
constexpr double kShareOfPeak = 0.1;      // of its double-precision rate that a GPU reaches on a tape

SampleCost cost_of(const Instruction& step, const Program& program) {
  switch (step.op) {
    case Op::kUniform:
      return {1.0, 1};
    case Op::kCurve:
      return program.curves[step.payload].curve.kind == Curve::Kind::kLinear ? SampleCost{0.1, 1}
                                                                             : SampleCost{1.4, 10};
    case Op::kTally:
      return {1.0, 4};
    case Op::kDivide:
    case Op::kSqrt:
      return {0.4, 9};
    case Op::kPower:
      return {5, 80};
    default:
      return step.op >= Op::kExp && step.op <= Op::kTan ? SampleCost{2, 25} : SampleCost{0.1, 1};
  }
}

std::optional<Gpu> fastest(const GpuSurvey& survey) {
  std::optional<Gpu> best;
  for (const Gpu& gpu : survey.gpus) {
    if (gpu.obstacle.empty() && (!best || gpu.doubles_per_second > best->doubles_per_second)) best = gpu;
  }
  return best;
}

std::vector<Gpu> require_gpus(const std::vector<int>& indices) {
  const GpuSurvey survey = survey_gpus();
  const auto unusable = [](const std::string& why) {
    return std::runtime_error("no GPU can be used: " + why + ". Use --device cpu, or see 'giveortake devices'");
  };
  if (survey.gpus.empty()) throw unusable(survey.obstacle);
  if (indices.empty()) {
    if (const std::optional<Gpu> best = fastest(survey)) return {*best};
    throw unusable(survey.gpus[0].obstacle);
  }
  std::vector<Gpu> gpus;
  for (const int index : indices) {
    if (index >= std::ssize(survey.gpus)) {
      throw InputError(fmt::format("there is no GPU {}; the last is cuda:{}", index, survey.gpus.size() - 1),
                       "see 'giveortake devices'", {"--device"});
    }
    gpus.push_back(survey.gpus[index]);
    if (!gpus.back().obstacle.empty())
      throw std::runtime_error(fmt::format("GPU {} cannot be used: {}", index, gpus.back().obstacle));
  }
  return gpus;
}

/// A short run never loads the driver.
std::vector<Gpu> worthwhile_gpus(const Options& options, SampleCost cost, double samples) {
  const unsigned cores = std::min(options.threads > 0 ? options.threads : UINT32_MAX, allowed_cores());
  const double cpu_seconds = samples * cost.cpu_nanoseconds * 1e-9 / cores;
  if (cpu_seconds <= kGpuStartSeconds) return {};
  const std::optional<Gpu> gpu = fastest(survey_gpus());
  if (gpu &&
      kGpuStartSeconds + samples * cost.double_operations / (kShareOfPeak * gpu->doubles_per_second) < cpu_seconds)
    return {*gpu};
  return {};
}

}  // namespace

SampleCost SampleCost::of(const Program& program) {
  SampleCost total;
  for (const Instruction& step : program.tape) {
    const SampleCost cost = cost_of(step, program);
    total.cpu_nanoseconds += cost.cpu_nanoseconds;
    total.double_operations += cost.double_operations;
  }
  return total;
}

Backend& Engine::cpu(const Options& options) {
  std::unique_ptr<Backend>& backend = backends_[fmt::format("cpu {} {}", options.threads, options.device.simd)];
  if (!backend) backend = make_cpu_backend(options.threads, options.device.simd);
  return *backend;
}

Backend& Engine::choose(const Options& options, SampleCost cost, double samples) {
  std::vector<Gpu> gpus;
  if (options.device.kind == DeviceChoice::Kind::kCuda) gpus = require_gpus(options.device.gpus);
  if (options.device.kind == DeviceChoice::Kind::kAuto) gpus = worthwhile_gpus(options, cost, samples);
  if (gpus.empty()) return cpu(options);

  std::string key = "cuda";
  for (const Gpu& gpu : gpus) key += fmt::format(" {}", gpu.index);
  std::unique_ptr<Backend>& backend = backends_[key];
  if (!backend) backend = make_cuda_backend(gpus);
  return *backend;
}

}  // namespace giveortake

// workloads/headline.toml fused by hand into one kernel, in double. Usage: fused_gpu SAMPLES

#include <cuda_runtime.h>
#include <curand_philox4x32_x.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "benchmarks/fused/common.hpp"
#include "distributions/host_device.hpp"
#include "kernels/cuda/memory.cuh"

namespace giveortake::gpu {

using namespace fused;

constexpr unsigned kThreads = 256;
constexpr unsigned kSharedBins = 2048;  // for each output: 256 to an octave
constexpr std::uint64_t kSamplesPerLaunch = 1 << 28;

extern __shared__ double shared_memory[];

/// Pairs of coefficients first, so that a warp's loads spread over every bank of the cache.
struct Planes {
  double2 pair[4][2 * kRows];
};

std::vector<Planes> transposed(const std::vector<Table>& tables) {
  std::vector<Planes> all(tables.size());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    for (int row = 0; row < 2 * kRows; ++row) {
      const double* from = tables[i].row[row % 2 * kRows + row / 2];  // the two tails side by side
      for (int pair = 0; pair < 4; ++pair) all[i].pair[pair][row] = {from[2 * pair], from[2 * pair + 1]};
    }
  }
  return all;
}

struct Work {
  const Planes* tables;
  double* sums;
  unsigned long long* counts;
  unsigned launch;
  unsigned samples;
};

__device__ __forceinline__ double draw(const Planes& table, unsigned bits) {
  const unsigned upper = bits >> 31;
  const std::uint64_t v = to_bits(static_cast<double>((upper != 0 ? ~bits : bits) << 1 | 1));
  const unsigned row = 2 * (static_cast<unsigned>(v >> 50) - 1023 * 4) + upper;
  const double t = from_bits(v << 14 >> 12 | 0x3FF0000000000000) - 1;
  double x = 0;
  for (int pair = 3; pair >= 0; --pair) {
    const double2 coefficients = table.pair[pair][row];
    x = fma(pair == 3 ? coefficients.y : fma(x, t, coefficients.y), t, coefficients.x);
  }
  return x;
}

__global__ void __launch_bounds__(kThreads) simulate(const Work work) {
  auto* bins = reinterpret_cast<unsigned*>(shared_memory);
  for (unsigned i = threadIdx.x; i < kOutputs * kSharedBins; i += kThreads) bins[i] = 0;
  __syncthreads();
  double sums[2 * kOutputs] = {};
  for (unsigned i = blockIdx.x * kThreads + threadIdx.x; i < work.samples; i += gridDim.x * kThreads) {
    const uint4 bits = curand_Philox4x32_10({i, work.launch, 0, 0}, {1, 0});
    const double multiplier = draw(work.tables[4], curand_Philox4x32_10({i, work.launch, 1, 0}, {1, 0}).x);
    const double energy =
        2788000 * 0.7e-3 * multiplier * draw(work.tables[1], bits.y) * draw(work.tables[2], bits.z);
    const double outputs[kOutputs] = {2788000 * multiplier * draw(work.tables[0], bits.x), energy,
                                      energy * draw(work.tables[3], bits.w) * 1e-3};
    for (int o = 0; o < kOutputs; ++o) {
      sums[2 * o] += outputs[o];
      sums[2 * o + 1] += outputs[o] * outputs[o];
      atomicAdd(bins + o * kSharedBins + (to_bits(outputs[o]) >> 44) % kSharedBins, 1U);
    }
  }
  __syncthreads();
  for (int i = 0; i < 2 * kOutputs; ++i) atomicAdd(work.sums + i, sums[i]);
  for (unsigned i = threadIdx.x; i < kOutputs * kSharedBins; i += kThreads) {
    if (bins[i] != 0) atomicAdd(work.counts + i, static_cast<unsigned long long>(bins[i]));
  }
}

void run(std::uint64_t samples) {
  std::vector<double> sums(2 * kOutputs);
  std::vector<unsigned long long> counts(kOutputs * kSharedBins);
  const DeviceArray<Planes> tables(transposed(fit_tables()));
  const DeviceArray<double> device_sums(sums);
  const DeviceArray<unsigned long long> device_counts(counts);

  cudaLaunchConfig_t config{};
  config.blockDim = dim3(kThreads);
  config.dynamicSmemBytes = counts.size() * sizeof(unsigned);
  int multiprocessors = 0;
  int resident = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0), "describing itself");
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, simulate, kThreads, config.dynamicSmemBytes),
        "planning a launch");
  config.gridDim = dim3(multiprocessors * resident);

  const auto start = std::chrono::steady_clock::now();
  for (Work work{tables.data(), device_sums.data(), device_counts.data(), 0, 0}; samples > 0;
       samples -= work.samples, ++work.launch) {
    work.samples = static_cast<unsigned>(std::min(samples, kSamplesPerLaunch));
    check(cudaLaunchKernelEx(&config, simulate, work), "starting the kernel");
  }
  device_sums.read(sums);
  device_counts.read(counts);
  report(sums.data(), {counts.begin(), counts.end()},
         std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

}  // namespace giveortake::gpu

int main(int argc, char** argv) {
  try {
    giveortake::gpu::run(static_cast<std::uint64_t>(argc > 1 ? std::atof(argv[1]) : 1e10));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}

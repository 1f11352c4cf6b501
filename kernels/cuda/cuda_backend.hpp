#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace giveortake {

struct Gpu {
  int index = 0;
  std::string name;
  std::string capability;         // "8.6"
  std::size_t memory = 0;         // bytes
  double doubles_per_second = 0;  // the peak rate of double-precision multiply-adds, from its specification
  std::string obstacle;           // why it cannot be used; empty if it can
};

struct GpuSurvey {
  std::vector<Gpu> gpus;
  std::string obstacle;  // why there are none
};

/// Loads the driver, which takes a noticeable fraction of a second where there is one.
GpuSurvey survey_gpus();

/// The GPUs share each run, and give the same figures as one alone would. They must be usable.
std::unique_ptr<Backend> make_cuda_backend(const std::vector<Gpu>& gpus);

}  // namespace giveortake

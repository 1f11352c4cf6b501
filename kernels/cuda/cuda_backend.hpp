#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace giveortake {

struct Gpu {
  int index = 0;
  std::string name;
  std::string capability;        // "8.6"
  std::size_t memory = 0;        // bytes
  double floats_per_second = 0;  // these two are peak rates of multiply-adds, from its specification
  double doubles_per_second = 0;
  std::string obstacle;  // why it cannot be used; empty if it can
};

struct GpuSurvey {
  std::vector<Gpu> gpus;
  std::string obstacle;  // why there are none
};

/// Loads the driver, which takes a noticeable fraction of a second where there is one.
GpuSurvey survey_gpus();

class GpuFailure : public std::runtime_error {
 public:
  explicit GpuFailure(const std::string& account)
      : std::runtime_error("the GPU " + account + ", or use --device cpu"), account_(account) {}

  /// "failed while ...", with the cause and a remedy.
  [[nodiscard]] const std::string& account() const { return account_; }

 private:
  std::string account_;
};

/// Starts the GPU, loads a kernel and takes a little memory. Throws GpuFailure if it is full, busy, held by another
/// process, or has a driver that refuses the kernels.
void probe(const Gpu& gpu);

/// No figure depends on these.
struct LaunchLimits {
  double seconds = 0.05;  // to aim at; a GPU that drives a display is reset if a kernel runs for about two
  std::uint64_t most_blocks = UINT64_MAX;
};

/// The GPUs share each run, and give the same figures as one alone would. They must be usable.
std::unique_ptr<Backend> make_cuda_backend(const std::vector<Gpu>& gpus, const LaunchLimits& limits = {});

}  // namespace giveortake

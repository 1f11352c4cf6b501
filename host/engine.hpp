#pragma once

#include <map>
#include <memory>

#include "host/options.hpp"
#include "kernels/backend.hpp"

namespace giveortake {

/// The work in one sample of a program. The weights are rough: they only have to tell a CPU's job from a GPU's.
struct SampleCost {
  double cpu_nanoseconds = 0;    // on one AVX2 core
  double double_operations = 0;  // on a GPU

  static SampleCost of(const Program& program);
};

/// What outlives a run: fitted tables, and back ends with their own caches. One run at a time.
class Engine {
 public:
  CurveCache& curves() { return curves_; }
  Backend& cpu(const Options& options);

  /// The back end that `options` asks for. For `auto`, the one expected to finish this much work first.
  /// Throws if a GPU was asked for and cannot be used.
  Backend& choose(const Options& options, SampleCost cost, double samples);

 private:
  CurveCache curves_;
  std::map<std::string, std::unique_ptr<Backend>> backends_;
};

}  // namespace giveortake

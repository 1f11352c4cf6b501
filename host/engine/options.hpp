#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scenarios/model/scenario.hpp"

namespace giveortake {

class TallyExchange;

enum class Sampler { kRandom, kSobol };

enum class PrecisionChoice { kDouble, kSingle, kAuto };

struct IndexKinds {
  bool sobol = false;
  bool pairs = false;
  bool shapley = false;
};

struct DeviceChoice {
  enum class Kind { kAuto, kCpu, kCuda };
  Kind kind = Kind::kAuto;
  std::vector<int> gpus;  // empty for the best one
  std::string simd;       // empty for the best target
};

/// How to run a scenario. What is unset has a default that depends on the scenario.
struct Options {
  static constexpr std::uint64_t kDefaultSamples = 4'000'000;
  static constexpr std::uint64_t kDefaultSampleCap = 1'000'000'000;  // with a tolerance
  static constexpr std::uint64_t kDefaultBaseSamples = 65'536;

  std::optional<std::uint64_t> samples;
  std::uint64_t seed = 1;
  Sampler sampler = Sampler::kRandom;
  std::optional<PrecisionChoice> precision;  // double, but a long run may suggest single
  std::optional<double> tolerance;
  double interval = 0.9;
  std::optional<IndexKinds> sensitivity;
  std::optional<std::uint64_t> sensitivity_samples;
  bool log_scale = false;
  std::uint64_t keep = 100'000;
  DeviceChoice device;
  bool draw_on_host = false;
  unsigned threads = 0;  // every allowed core

  // No user sets these.
  TallyExchange* exchange = nullptr;
  double work_factor = 1;  // the process's work over this run's, for choosing a device

  /// For a model derived from the user's. They did not write it, so it takes double rather than be refused in
  /// single.
  [[nodiscard]] Options for_variant() const {
    Options options = *this;
    if (precision == PrecisionChoice::kSingle) options.precision = PrecisionChoice::kAuto;
    return options;
  }
};

/// Options as text, by their keys under [run].
using Settings = std::map<std::string, Written>;

/// Reads `settings` over `options`. Throws InputError.
void apply_settings(const Settings& settings, Options& options);

}  // namespace giveortake

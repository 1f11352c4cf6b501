#pragma once

#include "host/results/result.hpp"
#include "scenarios/model/model.hpp"

namespace giveortake {

/// More kept samples than this are not read for indices, since each input's are sorted in memory.
inline constexpr std::uint64_t kMostGivenData = 1 << 20;

/// The first samples that the evidence kept.
struct GivenData {
  SampleColumns samples;  // of each used, uncertain input and each output
  std::vector<double> numbers;
};

/// First-order indices from joint samples alone, which hold however the inputs depend on one another.
/// docs/methods.md gives the estimator.
class GivenDataIndices {
 public:
  GivenDataIndices(const Model& model, const GivenData& data);

  /// Of that output, or of its logarithm. Where it barely varies, they are not finite.
  Sensitivity of(std::size_t output, bool log);

 private:
  /// The samples in order of one input, cut into groups of neighbours.
  struct Grouping {
    std::vector<std::uint32_t> order;
    std::vector<std::uint32_t> ends;
  };
  const Grouping& grouping_by(std::size_t input);
  [[nodiscard]] Index share_explained(std::span<const double> standardised, const Grouping& grouping) const;

  const Model& model_;
  const SampleColumns& samples_;
  std::vector<std::uint8_t> batches_;  // of each sample; with Sobol points, its replicate
  std::map<std::size_t, Grouping> groupings_;
};

}  // namespace giveortake

#pragma once

#include <span>

#include "host/engine/tallied_output.hpp"
#include "host/results/result.hpp"
#include "scenarios/model/model.hpp"

/// Warnings about figures that should not be quoted as they stand.
namespace giveortake {

/// Names the operation that first went wrong for these values of the inputs.
std::string explain_invalid(const Model& model, std::size_t output, std::span<const double> inputs,
                            std::uint64_t invalid, std::uint64_t samples);

/// One wide input gives many outputs heavy tails, so they share a warning.
class HeavyTails {
 public:
  /// An output with no finite variance is warned of at once.
  void examine(const std::string& name, const TalliedOutput& output, std::vector<std::string>& warnings);
  void warn(std::vector<std::string>& warnings) const;

 private:
  std::vector<std::string> names_;
  double largest_share_ = 0;
  bool are_positive_ = true;
};

/// For each output that has a `headline_warning`.
void warn_of_stray_headlines(const Model& model, Result& result);
void warn_of_few_samples(Result& result);
void warn_of_loose_indices(Result& result);

}  // namespace giveortake

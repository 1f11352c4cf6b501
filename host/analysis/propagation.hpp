#pragma once

#include <span>

#include "host/analysis/pilot.hpp"
#include "host/results/result.hpp"

namespace giveortake {

/// The main pass: draws the inputs, evaluates the outputs and tallies them.
class Propagation {
 public:
  Propagation(const Study& study, std::span<const OutputPlan> plans);

  [[nodiscard]] SampleCost cost() const { return SampleCost::of(design_.builder.build()); }
  /// The count to run or, with a tolerance, not to exceed.
  [[nodiscard]] std::uint64_t most_samples() const { return sampling_.samples; }

  /// Fills in the result's sample count, each output's distribution, and what there is to warn of.
  void run(const Control& control, Result& result) const;
  /// The run's first samples, for each uncertain input and each output.
  [[nodiscard]] Named<std::vector<double>> keep(std::uint64_t samples, const Control& control) const;

 private:
  Tally run_to_tolerance(const Experiment& experiment, const Control& control, Result& result) const;

  const Study& study_;
  Design design_;
  std::vector<NodeId> inputs_;
  Sampling sampling_;
};

}  // namespace giveortake

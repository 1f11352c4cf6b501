#pragma once

#include <vector>

#include "kernels/program.hpp"

namespace giveortake {

/// Whether floats can centre an output as planned, and have exactly its bins.
bool suits_floats(const TallyPlan& plan);

/// A program's tally plans, in the precision of its tape.
template <class Real>
class TallyTargets {
 public:
  explicit TallyTargets(const Program& program);
  TallyTargets(const TallyTargets&) = delete;
  TallyTargets& operator=(const TallyTargets&) = delete;

  [[nodiscard]] const std::vector<TallyTarget<Real>>& all() const { return targets_; }

 private:
  std::vector<TallyTarget<Real>> targets_;
  std::vector<std::vector<Real>> edges_;
};

}  // namespace giveortake

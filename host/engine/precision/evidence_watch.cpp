#include "host/engine/precision/evidence_watch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/engine/precision/drift.hpp"

namespace giveortake {

using Kind = Condition::Kind;

std::vector<NodeId> EvidenceWatch::roots() const {
  std::vector<NodeId> nodes;
  for (const Condition& condition : model_.evidence) nodes.push_back(placed_[condition.node]);
  return nodes;
}

bool EvidenceWatch::is_pinned(NodeId model_node) const {
  return std::ranges::any_of(model_.evidence, [&](const Condition& condition) {
    return condition.kind == Kind::kFigure && condition.quantity == model_node;
  });
}

double EvidenceWatch::chance_kept(std::span<const double> values) const {
  double chance = 1;
  for (const Condition& condition : model_.evidence) {
    const double value = values[placed_[condition.node]];
    chance *= condition.kind == Kind::kMeasurement ? std::exp(-value * value / 2) : value;
  }
  return std::isnan(chance) ? 0 : chance;
}

void EvidenceWatch::see_kept(std::span<const Twin> values) {
  for (std::size_t i = 0; i < squared_errors_.size(); ++i) {
    const Twin& score = values[placed_[model_.evidence[i].node]];
    squared_errors_[i] += score.exact * score.exact * score.squared_error();
  }
  ++kept_probes_;
}

void EvidenceWatch::see_any(std::span<const Twin> values) {
  constexpr int kByChance = 1;
  constexpr double kFarthestScore = 6;  // beyond it, nothing is kept in either precision
  for (const Condition& condition : model_.evidence) {
    const Twin& value = values[placed_[condition.node]];
    const bool disagree = condition.kind == Kind::kMeasurement
                              ? std::abs(value.exact) < kFarthestScore && !(std::abs(value.error()) < 1)
                              : (value.exact > 0) != (value.single > 0);
    if (disagree && ++disagreements_ > kByChance) throw Objections::refuse(subject(condition), kFault);
  }
}

EvidenceWatch::Errors EvidenceWatch::errors(const Twins& twins, const NodeWatch& watch) const {
  Errors total;
  double greatest = -1;
  for (std::size_t i = 0; i < squared_errors_.size(); ++i) {
    const Condition& condition = model_.evidence[i];
    // The probes are all on one side of a jump, and as many samples lie just on the other.
    double misplaced = 2 * watch.jumps(twins.graph().reachable(std::array{placed_[condition.node]})).chance;
    const double reweighted =
        condition.kind == Kind::kMeasurement ? std::sqrt(squared_errors_[i] / kept_probes_) : 0;
    if (!std::isfinite(reweighted)) throw Objections::refuse(subject(condition), kFault);
    // Samples just outside a figure's rounding are like those within, so to swap a share s of them only adds
    // sqrt(s) of the Monte Carlo error.
    if (condition.kind == Kind::kFigure && std::exchange(misplaced, 0) > kAllowedDrift * kAllowedDrift)
      throw Objections::refuse(subject(condition), "has more digits than floats can tell apart");
    total.misplaced += misplaced;
    total.reweighted += reweighted;
    if (misplaced + reweighted > greatest) greatest = misplaced + reweighted, total.worst = subject(condition);
  }
  return total;
}

}  // namespace giveortake

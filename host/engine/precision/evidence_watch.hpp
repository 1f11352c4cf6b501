#pragma once

#include "host/engine/precision/node_watch.hpp"
#include "host/engine/precision/objections.hpp"

namespace giveortake {

/// What the probes show of how floats change which samples the evidence keeps.
class EvidenceWatch {
 public:
  /// `placed` says where each node of the model's graph is in the twins' graph.
  EvidenceWatch(const Model& model, std::span<const NodeId> placed) : model_(model), placed_(placed) {}

  /// The nodes that the twins must evaluate.
  [[nodiscard]] std::vector<NodeId> roots() const;
  /// Whether a figure gives its value. All its spread is then that figure's rounding, and worth no more digits.
  [[nodiscard]] bool is_pinned(NodeId model_node) const;

  /// The chance that a sample is kept, from its exact value at every node.
  [[nodiscard]] double chance_kept(std::span<const double> values) const;

  void see_kept(std::span<const Twin> values);
  /// For a sample that may or may not be kept. Throws InputError once floats have put several on the wrong side.
  void see_any(std::span<const Twin> values);

  struct Errors {
    double misplaced = 0;   // the share of the kept samples that an inequality may gain or lose
    double reweighted = 0;  // the relative error of the measurements' likelihood
    Objections::Subject worst;
  };
  /// Throws InputError if a figure's rounding is too narrow for floats.
  [[nodiscard]] Errors errors(const Twins& twins, const NodeWatch& watch) const;

  static Objections::Subject subject(const Condition& condition) {
    return {condition.declared.subject(), condition.declared.that.place};
  }
  static constexpr const char* kFault = "could keep other samples in floats than it should";

 private:
  const Model& model_;
  std::span<const NodeId> placed_;
  std::vector<double> squared_errors_ = std::vector<double>(model_.evidence.size());  // of each log likelihood
  double kept_probes_ = 0;
  int disagreements_ = 0;
};

}  // namespace giveortake

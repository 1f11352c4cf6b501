#pragma once

#include "host/engine/precision/twins.hpp"

namespace giveortake {

/// Words the guard's refusals, each naming the formula or input at fault.
class Objections {
 public:
  /// `placed` says where each node of the model's graph is in the sample graph.
  Objections(const Model& model, std::span<const NodeId> placed);

  /// Something that a refusal is about.
  struct Subject {
    std::string words;  // "'-' in the formula of 'y'"
    Place place;
  };
  static Subject quantity(const Quantity& declared);
  [[nodiscard]] Subject output(std::size_t number) const { return quantity(model_.outputs[number].declared); }
  /// The output stands in for a step that is in no formula, such as one of a copula.
  [[nodiscard]] Subject step(std::optional<NodeId> id, std::size_t output) const;

  /// `safe_count` is of the option named; a small one is not offered.
  static InputError refuse(const Subject& subject, const std::string& fault, double safe_count = 0,
                           const char* option = "");
  /// What is wrong with a value that floats miss by far.
  static std::string fault_in(Op op, const Twin& value);

  static constexpr const char* kJump = "has a jump, and rounding could put too many samples on its wrong side";

 private:
  const Model& model_;
  std::map<NodeId, NodeId> model_nodes_;
};

}  // namespace giveortake

#pragma once

#include "scenarios/model/formulas.hpp"

namespace giveortake {

/// A statement of evidence, checked and placed in the model's graph.
struct Condition {
  enum class Kind {
    kTest,         // an inequality, or any other yes or no
    kFigure,       // a quantity is a number, to within its rounding
    kMeasurement,  // a quantity was measured, with a range
  };
  /// A formula as it was written, or else a number in `unit`.
  struct Side {
    std::string formula;
    double number = kNaN;
    std::string unit;
  };

  Statement declared;
  Kind kind = Kind::kTest;
  /// 1 where it holds and 0 where not; of a measurement, how many of its deviations away the quantity is.
  NodeId node = 0;
  std::vector<Side> sides;  // but for a test, the quantity and then its figure or the middle of its range
  std::vector<std::string> signs;

  // Only where one quantity is set against numbers.
  std::optional<NodeId> quantity;
  Range
      range;  // of a figure's rounding, or a measurement; of a test, from the least of its numbers to the greatest
  double confidence = kNaN;  // of a measurement's range
};

struct Model;

/// Fills in the model's evidence from its scenario's statements. Its inputs must have been checked. Throws
/// InputError.
void check_evidence(Formulas& formulas, Model& model);

}  // namespace giveortake

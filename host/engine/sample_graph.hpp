#pragma once

#include <span>

#include "host/engine/engine.hpp"
#include "scenarios/model/model.hpp"

namespace giveortake {

/// What every part of one run shares.
struct FittedModel {
  FittedModel(const Model& model, const Options& options, Engine& engine);

  void set_precision(Precision wanted);

  const Model& model;
  const Options& options;
  Precision precision = Precision::kDouble;
  Backend& cpu;
  Backend* backend;                  // the CPU until another is chosen
  std::vector<OwnedCurve> curves;    // for each input; unset unless it has a distribution and is used
  std::vector<std::uint32_t> ranks;  // for each input, its place in order of name among those that are drawn
  OwnedCurve normal_quantile;        // these two only where there is a copula
  OwnedCurve normal_cdf;
};

/// Puts the model's inputs and formulas into a program, once or at several related points.
class SampleGraph {
 public:
  /// Each purpose has streams of its own.
  enum class Purpose { kPropagation, kPilot, kSensitivity };

  /// One joint draw.
  struct Point {
    std::vector<NodeId> inputs;
    std::vector<NodeId> scores;  // for the members of copulas: their correlated normal scores
  };

  SampleGraph(const FittedModel& fitted, Purpose purpose);

  /// Sensitivity estimators use two independent draws, 0 and 1.
  Point draw(unsigned number = 0);
  NodeId from_score(std::size_t input, NodeId score);
  /// Zero weights cost nothing.
  NodeId weighted_sum(std::span<const double> weights, std::span<const NodeId> nodes);
  /// The reported outputs at these inputs.
  std::vector<NodeId> outputs(std::span<const NodeId> inputs);

  const FittedModel& fitted;
  const Purpose purpose;
  ProgramBuilder builder;

 private:
  NodeId uniform(std::size_t input, unsigned number);
  void draw_correlated(const Source& source, unsigned number, Point& point);
};

}  // namespace giveortake

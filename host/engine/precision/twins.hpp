#pragma once

#include <cmath>
#include <span>

#include "host/engine/sample_graph.hpp"

namespace giveortake {

/// One set of inputs, as random bits.
struct Probe {
  std::vector<std::uint32_t> bits;  // for each stream
  std::size_t row = 0;              // of the user's draws
  double nudge = 0;                 // of each exact uniform, as a share of one step
};

/// A node's value in both precisions.
struct Twin {
  double exact = 0;
  double single = 0;
  double leeway = 0;  // how much further another back end's maths library may take the float

  [[nodiscard]] double error() const { return single - exact; }
  /// At its worst on any back end.
  [[nodiscard]] double squared_error() const { return std::pow(std::abs(error()) + leeway, 2); }
};

/// Evaluates a sample graph in both precisions on the same bits. It uses the scalar evaluator, so that what it
/// finds does not depend on the device.
class Twins {
 public:
  /// The graph must be in single precision. Only what the roots depend on is of interest.
  Twins(const SampleGraph& sample_graph, std::span<const NodeId> roots);

  [[nodiscard]] const Graph& graph() const { return sample_graph_.builder.graph(); }
  [[nodiscard]] const std::vector<NodeId>& needed() const { return needed_; }
  /// Of those, the uniforms and the ranks that copulas make of them.
  [[nodiscard]] const std::vector<NodeId>& probabilities() const { return probabilities_; }
  [[nodiscard]] std::size_t streams() const { return sample_graph_.builder.tables().streams.size(); }
  [[nodiscard]] const OwnedCurve& curve(const Node& node) const {
    return sample_graph_.builder.tables().curves[node.payload];
  }

  /// Looks among that many samples for the ordinary probes under evidence, and returns how many there are.
  std::size_t find_kept_probes(std::size_t wanted, std::uint64_t tries, const Control& control);
  [[nodiscard]] double share_kept() const { return share_kept_; }

  /// The same for every seed, so that a scenario is not safe on one run and unsafe on the next.
  /// Under evidence, they are samples that it keeps.
  [[nodiscard]] Probe ordinary_probe(std::size_t number, std::size_t count) const;
  /// One that pays no heed to the evidence.
  [[nodiscard]] Probe any_probe(std::size_t number, std::size_t count) const;
  /// With every input about twice as many deviations out, to stand for the rarest samples of a long run.
  [[nodiscard]] Probe extreme_probe(std::size_t number, std::size_t count) const;

  [[nodiscard]] std::vector<Twin> evaluate(const Probe& probe) const;
  /// In double alone, with one of probabilities() moved, perhaps to where floats cannot reach.
  [[nodiscard]] std::vector<double> evaluate_with(const Probe& probe, NodeId moved, Folded<double> p) const;

 private:
  [[nodiscard]] bool is_probability(const Node& node) const;
  [[nodiscard]] double exact_leaf(const Probe& probe, const Node& node, double x) const;
  [[nodiscard]] double loaded(const Probe& probe, std::uint64_t column) const;
  [[nodiscard]] double leeway_of(NodeId id, std::span<const Twin> twins) const;

  const SampleGraph& sample_graph_;
  std::vector<NodeId> needed_;
  std::vector<NodeId> probabilities_;
  double share_kept_ = 1;
  std::vector<std::pair<std::uint64_t, std::size_t>> kept_;  // each a sample's number and row
};

}  // namespace giveortake

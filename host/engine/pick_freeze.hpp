#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "host/engine/pilot.hpp"
#include "host/results/result.hpp"

namespace giveortake {

/// One sum, separately for each replicate.
using Series = std::vector<double>;

/// An output whose variance is to be explained.
struct Target {
  std::size_t output;
  bool log;
  Centring centring;
  double factor = 1;  // of the output, before its logarithm

  static Target on_log_scale(std::size_t output, const OutputPlan& plan, Precision precision);
  /// Not yet centred.
  NodeId of(Graph& graph, NodeId output_node) const;
};

/// One program of a pick-freeze design. From two independent draws A and B, it evaluates the targets with some
/// inputs drawn again from B and the rest frozen at A. The graph shares equal parts, so each evaluation runs only
/// the formulas that depend on what changed.
class PickFreezeGraph {
 public:
  using Subset = std::vector<bool>;  // for each input

  PickFreezeGraph(const FittedModel& fitted, std::span<const Target> targets, std::size_t first_sum);

  /// Each target, centred, with `redrawn` from B. Where that splits a correlated block, its redrawn members follow
  /// their distribution given the frozen ones.
  std::vector<NodeId> centred(const Subset& redrawn);
  /// Each target at `to` less the same at `from`, on the centred scale. Empty where they are the same expression.
  std::vector<std::optional<NodeId>> difference(const Subset& to, const Subset& from);

  // These return the number of a sum, counted over all passes.
  std::size_t moments(NodeId value);
  std::size_t products(NodeId a, NodeId b) { return first_sum_ + sample_graph_.builder.products(a, b); }

  [[nodiscard]] const SampleGraph& sample_graph() const { return sample_graph_; }

 private:
  const std::vector<NodeId>& evaluate(const Subset& redrawn);
  void redraw_part(const Source& source, const Subset& redrawn, std::vector<NodeId>& inputs);

  SampleGraph sample_graph_;
  std::span<const Target> targets_;
  std::size_t first_sum_;
  SampleGraph::Point a_;
  SampleGraph::Point b_;
  std::map<Subset, std::vector<NodeId>> evaluated_;
  std::map<NodeId, std::size_t> moments_;
};

/// Calls `add(pass, item)` for each item, starting a new pass whenever one grows large, and runs them all. Every
/// pass sees the same draws. Returns the sums by their numbers.
std::vector<Series> run_passes(const FittedModel& fitted, std::span<const Target> targets, const Sampling& sampling,
                               std::size_t items, const std::function<void(PickFreezeGraph&, std::size_t)>& add,
                               const Control& control);

/// A smooth function of the totals of some series, with a 95% interval from leaving out each replicate in turn.
Index jackknife(std::span<const Series* const> series,
                const std::function<double(std::span<const double>)>& statistic);

}  // namespace giveortake

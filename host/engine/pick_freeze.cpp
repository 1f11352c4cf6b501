#include "host/engine/pick_freeze.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/invariant.hpp"
#include "distributions/shapes.hpp"

namespace giveortake {
namespace {

// A pass ends when it has this much. Longer ones outgrow the cache, and make a GPU's launches long.
constexpr NodeId kNodesPerPass = 40'000;
constexpr std::uint32_t kSumsPerPass = 4096;

}  // namespace

Target Target::on_log_scale(std::size_t output, const OutputPlan& plan, Precision precision) {
  const auto [centre, scale] = plan.log_centring;
  // A float logarithm near 16 has four bits fewer to spare than one near 0, so floats are centred first.
  if (precision == Precision::kSingle) return {output, true, {0, scale}, std::exp(-centre)};
  return {output, true, plan.log_centring};
}

NodeId Target::of(Graph& graph, NodeId output_node) const {
  return log ? graph.apply(Op::kLog, graph.times(output_node, factor)) : output_node;
}

PickFreezeGraph::PickFreezeGraph(const FittedModel& fitted, std::span<const Target> targets, std::size_t first_sum)
    : sample_graph_(fitted, SampleGraph::Purpose::kSensitivity),
      targets_(targets),
      first_sum_(first_sum),
      a_(sample_graph_.draw(0)),
      b_(sample_graph_.draw(1)) {}

/// B's scores, less what the frozen members explain in B, plus what they explain in A.
void PickFreezeGraph::redraw_part(const Source& source, const Subset& redrawn, std::vector<NodeId>& inputs) {
  Graph& graph = sample_graph_.builder.graph();
  std::vector<bool> frozen;
  std::vector<NodeId> shifts;
  for (const Member& member : source.members) {
    const std::size_t input = member.inputs[0];
    frozen.push_back(!redrawn[input]);
    shifts.push_back(graph.apply(Op::kSubtract, a_.scores[input], b_.scores[input]));
  }
  const Copula::Matrix weights = source.copula->regression(frozen);
  for (std::size_t member = 0; member < source.members.size(); ++member) {
    if (frozen[member]) continue;
    for (const std::size_t input : source.members[member].inputs) {
      inputs[input] = sample_graph_.from_score(
          input, graph.apply(Op::kAdd, b_.scores[input], sample_graph_.weighted_sum(weights[member], shifts)));
    }
  }
}

const std::vector<NodeId>& PickFreezeGraph::evaluate(const Subset& redrawn) {
  const auto [entry, is_new] = evaluated_.try_emplace(redrawn);
  if (!is_new) return entry->second;
  std::vector<NodeId> inputs = a_.inputs;
  for (const Source& source : sample_graph_.fitted.model.sources) {
    const auto count = std::ranges::count_if(source.inputs, [&](std::size_t input) { return redrawn[input]; });
    if (count == std::ssize(source.inputs)) {
      for (const std::size_t input : source.inputs) inputs[input] = b_.inputs[input];
    } else if (count > 0) {
      redraw_part(source, redrawn, inputs);
    }
  }
  const std::vector<NodeId> outputs = sample_graph_.outputs(inputs);
  for (const Target& target : targets_)
    entry->second.push_back(target.of(sample_graph_.builder.graph(), outputs[target.output]));
  return entry->second;
}

std::vector<NodeId> PickFreezeGraph::centred(const Subset& redrawn) {
  Graph& graph = sample_graph_.builder.graph();
  std::vector<NodeId> nodes = evaluate(redrawn);
  for (std::size_t t = 0; t < nodes.size(); ++t) {
    const Centring centring = targets_[t].centring;
    nodes[t] = graph.apply(Op::kAdd, graph.times(nodes[t], centring.scale),
                           graph.constant(-centring.centre * centring.scale));
  }
  return nodes;
}

std::vector<std::optional<NodeId>> PickFreezeGraph::difference(const Subset& to, const Subset& from) {
  Graph& graph = sample_graph_.builder.graph();
  const std::vector<NodeId>& start = evaluate(from);
  const std::vector<NodeId>& end = evaluate(to);
  std::vector<std::optional<NodeId>> differences(targets_.size());
  for (std::size_t t = 0; t < targets_.size(); ++t) {
    if (start[t] != end[t])
      differences[t] = graph.times(graph.apply(Op::kSubtract, end[t], start[t]), targets_[t].centring.scale);
  }
  return differences;
}

std::size_t PickFreezeGraph::moments(NodeId value) {
  const auto [entry, is_new] = moments_.try_emplace(value);
  if (is_new) entry->second = first_sum_ + sample_graph_.builder.moments(value);
  return entry->second;
}

std::vector<Series> run_passes(const FittedModel& fitted, std::span<const Target> targets, const Sampling& sampling,
                               std::size_t items, const std::function<void(PickFreezeGraph&, std::size_t)>& add,
                               const Control& control) {
  const NodeId most_nodes =
      std::max(kNodesPerPass, 3 * fitted.model.graph.size());  // A and B alone take two copies
  std::vector<Series> sums;
  for (std::size_t item = 0; item < items;) {
    const double start = static_cast<double>(item) / static_cast<double>(items);
    PickFreezeGraph pass(fitted, targets, sums.size());
    const ProgramBuilder& builder = pass.sample_graph().builder;
    do {
      add(pass, item++);
    } while (item < items && builder.graph().size() < most_nodes && builder.tables().sums < kSumsPerPass);

    const Executable executable(pass.sample_graph(), sampling, *fitted.backend);
    const Tally tally = executable.run(executable.whole(),
                                       control.part(start, static_cast<double>(item) / static_cast<double>(items)));
    const std::size_t first = sums.size();
    sums.resize(first + executable.program().sums);
    for (const Tally::Replicate& replicate : tally.replicates) {
      const std::vector<double> totals = replicate.sums.total(executable.program().sums);
      for (std::size_t i = 0; i < totals.size(); ++i) sums[first + i].push_back(totals[i]);
    }
  }
  return sums;
}

Index jackknife(std::span<const Series* const> series,
                const std::function<double(std::span<const double>)>& statistic) {
  const std::size_t replicates = series[0]->size();
  invariant(
      replicates > 1 && std::ranges::all_of(series, [&](const Series* one) { return one->size() == replicates; }),
      "a jackknife has the same replicates, two or more, in each series");
  std::vector<double> totals;
  for (const Series* one : series) totals.push_back(std::accumulate(one->begin(), one->end(), 0.0));

  std::vector<double> without(replicates);
  std::vector<double> rest(series.size());
  for (std::size_t r = 0; r < replicates; ++r) {
    for (std::size_t i = 0; i < series.size(); ++i) rest[i] = totals[i] - (*series[i])[r];
    without[r] = statistic(rest);
  }
  const auto count = static_cast<double>(replicates);
  const double mean = std::accumulate(without.begin(), without.end(), 0.0) / count;
  double squares = 0;
  for (const double value : without) squares += (value - mean) * (value - mean);
  const double reach = shapes::student_critical_value(0.95, count - 1) * std::sqrt(squares * (count - 1) / count);
  const double value = statistic(totals);
  return {value, value - reach, value + reach};
}

}  // namespace giveortake

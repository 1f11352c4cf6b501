#include "host/engine/precision/twins.hpp"

#include <algorithm>
#include <set>

#include "host/engine/evidence/search.hpp"

namespace giveortake {
namespace {

constexpr std::uint64_t kProbeSeed = 0;

double exact_uniform(std::uint32_t bits) { return (bits + 0.5) * 0x1p-32; }

}  // namespace

Twins::Twins(const SampleGraph& sample_graph, std::span<const NodeId> roots) : sample_graph_(sample_graph) {
  const std::vector<bool> reached = graph().reachable(roots);
  for (NodeId id = 0; id < graph().size(); ++id) {
    if (reached[id]) needed_.push_back(id);
    if (reached[id] && is_probability(graph()[id])) probabilities_.push_back(id);
  }
}

std::size_t Twins::find_kept_probes(std::size_t wanted, std::uint64_t tries, const Control& control) {
  const KeptPilot found =
      find_kept_pilot(sample_graph_.fitted, {Sampler::kRandom, kProbeSeed, tries}, wanted, control);
  std::set<std::size_t> rows;  // one that came twice would pass for a value with a chance of its own
  for (std::size_t i = 0; i < found.numbers.size(); ++i) {
    if (found.rows.empty()) kept_.emplace_back(found.numbers[i], 0);
    if (!found.rows.empty() && rows.insert(found.rows[i]).second)
      kept_.emplace_back(found.numbers[i], found.rows[i]);
  }
  share_kept_ = found.share;
  return kept_.size();
}

Probe Twins::ordinary_probe(std::size_t number, std::size_t count) const {
  if (kept_.empty()) return any_probe(number, count);
  const auto [sample, row] = kept_[number % kept_.size()];
  // Rare evidence leaves few floats to a uniform, and two probes with the same one must not pass for an atom
  // either.
  return {any_probe(sample, 1).bits, row, static_cast<double>(number) * 0x1p-20};
}

Probe Twins::any_probe(std::size_t number, std::size_t count) const {
  Probe probe;
  for (const Stream& stream : sample_graph_.builder.tables().streams)
    probe.bits.push_back(philox::bits<float>(kProbeSeed, stream.id, 0, number));
  if (const auto& draws = sample_graph_.fitted.model.draws) probe.row = number * draws->rows() / count;
  return probe;
}

Probe Twins::extreme_probe(std::size_t number, std::size_t count) const {
  Probe probe = any_probe(number, count);
  for (std::uint32_t& bits : probe.bits) {
    const Folded<double> p = fold(exact_uniform(bits));
    const double both_tails = 2 * p.tail;
    const auto from_end = static_cast<std::uint32_t>(both_tails * both_tails * both_tails * 0x1p31);
    bits = p.upper ? ~from_end : from_end;
  }
  return probe;
}

double Twins::loaded(const Probe& probe, std::uint64_t column) const {
  return sample_graph_.fitted.model.draws->columns[column].values[probe.row];
}

bool Twins::is_probability(const Node& node) const {
  return node.op == Op::kUniform || (node.op == Op::kCurve && curve(node).curve.kind == Curve::Kind::kNormalCdf);
}

/// A copula's rank stops where that of floats does, since what lies beyond is counted apart.
double Twins::exact_leaf(const Probe& probe, const Node& node, double x) const {
  if (node.op == Op::kLoad) return loaded(probe, node.payload);
  if (node.op == Op::kUniform) return exact_uniform(probe.bits[node.payload]) + probe.nudge * 0x1p-32;
  const double value = giveortake::evaluate(curve(node).curve, x);
  return is_probability(node) ? std::clamp<double>(value, kLeastTail<float>, 1.0 - kLeastTail<float>) : value;
}

std::vector<double> Twins::evaluate_with(const Probe& probe, NodeId moved, Folded<double> p) const {
  return graph().evaluate(
      [&](const Node& node, double x) { return node == graph()[moved] ? unfold(p) : exact_leaf(probe, node, x); });
}

std::vector<Twin> Twins::evaluate(const Probe& probe) const {
  const std::vector<double> exact =
      graph().evaluate([&](const Node& node, double x) { return exact_leaf(probe, node, x); });
  const std::vector<float> single = graph().evaluate<float>([&](const Node& node, float x) {
    if (node.op == Op::kCurve) return giveortake::evaluate(curve(node).curve, x);
    return node.op == Op::kLoad ? static_cast<float>(loaded(probe, node.payload))
                                : to_uniform(probe.bits[node.payload]);
  });
  std::vector<Twin> twins(exact.size());
  for (const NodeId id : needed_) {
    twins[id] = {exact[id], is_probability(graph()[id]) ? widened(single[id]) : single[id]};
    twins[id].leeway = leeway_of(id, twins);
  }
  return twins;
}

/// To first order. What happens at a jump is counted apart, as a chance of landing on the wrong side.
double Twins::leeway_of(NodeId id, std::span<const Twin> twins) const {
  const Node& node = graph()[id];
  if (node.op <= Op::kCurve || is_stepped(node.op)) return 0;
  const Twin& a = twins[node.operands[0]];
  const Twin& b = twins[node.operands[1]];
  if (node.op == Op::kIf) return twins[node.operands[a.exact != 0 ? 1 : 2]].leeway;
  const double exact = twins[id].exact;
  double leeway = float_library_error(node.op, exact);
  if (a.leeway > 0) leeway += std::abs(apply(node.op, a.exact + std::copysign(a.leeway, a.exact), b.exact) - exact);
  if (node.used().size() == 2 && b.leeway > 0)
    leeway += std::abs(apply(node.op, a.exact, b.exact + std::copysign(b.leeway, b.exact)) - exact);
  return leeway;
}

}  // namespace giveortake

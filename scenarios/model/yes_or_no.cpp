#include <algorithm>

#include "scenarios/model/model.hpp"

namespace giveortake {
namespace {

bool is_coin(const Input& input) {
  if (!input.distribution || !input.distribution->is_discrete()) return false;
  const std::vector<Atom>& atoms = input.distribution->shape().facts().atoms;
  const Range support = input.distribution->support();
  return atoms.size() == 2 && support.low == 0 && support.high == 1;
}

}  // namespace

std::vector<bool> find_yes_or_no(const Graph& graph, std::span<const Input> inputs) {
  std::vector<bool> truths(graph.size());
  const auto is_0_or_1 = [&](NodeId id) {
    return truths[id] || graph.constant_value(id) == 0.0 || graph.constant_value(id) == 1.0;
  };
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    const auto [a, b, c] = node.operands;
    if (node.op == Op::kInput) truths[id] = is_coin(inputs[node.payload]);
    if (is_comparison(node.op)) truths[id] = true;
    if (node.op == Op::kMultiply || node.op == Op::kMin || node.op == Op::kMax) truths[id] = truths[a] && truths[b];
    if (node.op == Op::kSubtract) truths[id] = graph.constant_value(a) == 1.0 && truths[b];
    if (node.op == Op::kIf) truths[id] = is_0_or_1(b) && is_0_or_1(c);
  }
  return truths;
}

}  // namespace giveortake

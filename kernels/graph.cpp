#include "kernels/graph.hpp"

#include <algorithm>

namespace giveortake {
namespace {

/// Up to here, repeated multiplication is quicker than pow and at most a few roundings from it.
constexpr double kLargestExpandedPower = 16;

bool is_power_of_two(double x) { return std::isnormal(x) && std::isnormal(1 / x) && to_bits(x) << 12 == 0; }

}  // namespace

NodeId& Graph::table_entry(const Node& node) {
  std::uint64_t hash = node.payload + static_cast<std::uint64_t>(node.op);
  for (const NodeId operand : node.operands) hash = (hash ^ hash >> 32 ^ operand) * 0x9E3779B97F4A7C15;
  for (std::size_t at = hash >> 32;; ++at) {
    NodeId& entry = table_[at & (table_.size() - 1)];
    if (entry == 0 || nodes_[entry - 1] == node) return entry;
  }
}

NodeId Graph::intern(const Node& node) {
  if (table_.size() <= 2 * nodes_.size()) {
    table_.assign(std::max<std::size_t>(64, 2 * table_.size()), 0);
    for (NodeId id = 0; id < size(); ++id) table_entry(nodes_[id]) = id + 1;
  }
  NodeId& entry = table_entry(node);
  if (entry == 0) {
    nodes_.push_back(node);
    entry = size();
  }
  return entry - 1;
}

std::optional<double> Graph::constant_value(NodeId id) const {
  if (nodes_[id].op != Op::kConstant) return std::nullopt;
  return from_bits(nodes_[id].payload);
}

NodeId Graph::whole_power(NodeId base, unsigned exponent) {
  if (exponent == 1) return base;
  const NodeId root = whole_power(base, exponent / 2);
  const NodeId square = apply(Op::kMultiply, root, root);
  return exponent % 2 == 0 ? square : apply(Op::kMultiply, square, base);
}

/// Only rewrites that hold for NaN and infinity too, so never 0 * x or x - x.
std::optional<NodeId> Graph::simplify(Op op, NodeId a, NodeId b, NodeId c) {
  if (op == Op::kIf) {
    const std::optional<double> condition = constant_value(a);
    if (!condition) return std::nullopt;
    if (is_nan(*condition)) return a;
    return *condition != 0 ? b : c;
  }
  const std::optional<double> right = operand_count(op) == 2 ? constant_value(b) : std::nullopt;
  if (!right) return std::nullopt;
  if (op == Op::kMultiply && *right == 1) return a;
  if (op == Op::kSubtract) return apply(Op::kAdd, a, constant(-*right));
  if (op == Op::kDivide && is_power_of_two(*right)) return times(a, 1 / *right);
  if (op == Op::kPower && *right == 0.5) return apply(Op::kSqrt, a);
  if (op == Op::kPower && *right != 0 && *right == std::rint(*right) && std::abs(*right) <= kLargestExpandedPower) {
    const NodeId power = whole_power(a, static_cast<unsigned>(std::abs(*right)));
    return *right > 0 ? power : apply(Op::kDivide, constant(1), power);
  }
  return std::nullopt;
}

NodeId Graph::apply(Op op, NodeId a, NodeId b, NodeId c) {
  const int count = operand_count(op);
  Node node{op, {a, count > 1 ? b : 0, count > 2 ? c : 0}};
  if (std::ranges::all_of(node.used(), [&](NodeId id) { return nodes_[id].op == Op::kConstant; })) {
    const auto value = [&](int i) { return from_bits(nodes_[node.operands[i]].payload); };
    return constant(giveortake::apply(op, value(0), value(1), value(2)));
  }
  if (op == Op::kAdd || op == Op::kMultiply) {
    // One order for both spellings, with a constant last, where an instruction can hold it.
    if (constant_value(a) || (!constant_value(b) && a > b)) std::swap(node.operands[0], node.operands[1]);
  }
  if (const std::optional<NodeId> simpler = simplify(op, node.operands[0], node.operands[1], c)) return *simpler;
  return intern(node);
}

std::vector<NodeId> Graph::splice(const Graph& other, std::span<const NodeId> inputs) {
  std::vector<NodeId> placed(other.size());
  for (NodeId id = 0; id < other.size(); ++id) {
    const Node& node = other[id];
    const auto [a, b, c] = node.operands;
    if (node.op == Op::kInput) {
      placed[id] = inputs[node.payload];
    } else if (node.op == Op::kCurve) {
      placed[id] = curve(node.payload, placed[a]);
    } else {
      placed[id] = node.used().empty() ? intern(node) : apply(node.op, placed[a], placed[b], placed[c]);
    }
  }
  return placed;
}

template <class Real>
std::vector<Real> Graph::evaluate(
    const std::type_identity_t<std::function<Real(const Node&, Real x)>>& supply) const {
  std::vector<Real> values(size());
  for (NodeId id = 0; id < size(); ++id) {
    const Node& node = nodes_[id];
    const auto [a, b, c] = node.operands;
    if (node.op == Op::kConstant) {
      values[id] = static_cast<Real>(from_bits(node.payload));
    } else if (node.op <= Op::kCurve) {
      values[id] = supply(node, values[a]);
    } else {
      values[id] = giveortake::apply<Real>(node.op, values[a], values[b], values[c]);
    }
  }
  return values;
}

template std::vector<double> Graph::evaluate<double>(const std::function<double(const Node&, double)>&) const;
template std::vector<float> Graph::evaluate<float>(const std::function<float(const Node&, float)>&) const;

std::vector<bool> Graph::reachable(std::span<const NodeId> roots) const {
  std::vector<bool> marked(size());
  for (const NodeId root : roots) marked[root] = true;
  for (NodeId id = size(); id-- > 0;) {
    if (!marked[id]) continue;
    for (const NodeId operand : nodes_[id].used()) marked[operand] = true;
  }
  return marked;
}

}  // namespace giveortake

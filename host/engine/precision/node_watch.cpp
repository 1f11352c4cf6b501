#include "host/engine/precision/node_watch.hpp"

#include <algorithm>
#include <cmath>

namespace giveortake {
namespace {

/// Rounding crosses a jump far too rarely for the probes to see, so the chance is scaled down from this many that
/// came nearest.
constexpr std::size_t kMarginsKept = 16;

/// How many of its own errors a step's operands lie from a jump. Infinite if it has none, or they are exact.
double margin_of(const Node& node, std::span<const Twin> values) {
  const Twin& a = values[node.operands[0]];
  const Twin& b = values[node.operands[1]];
  double distance = std::abs(a.exact);
  double error = std::abs(a.error()) + a.leeway;
  if (node.op == Op::kFloor || node.op == Op::kCeil) {
    distance = std::abs(a.exact - std::rint(a.exact));
  } else if (is_comparison(node.op)) {
    distance = std::abs(a.exact - b.exact);
    error = std::abs(a.error() - b.error()) + a.leeway + b.leeway;
  } else if (node.op != Op::kIf) {
    return kInfinity;
  }
  return error > 0 && std::isfinite(distance) ? distance / error : kInfinity;
}

double relative_error(const Twin& value) {
  if (value.single == value.exact || std::isnan(value.exact)) return 0;
  const double error = std::abs(value.error() / value.exact);
  if (std::isnan(error)) return kInfinity;
  return error;
}

}  // namespace

NodeWatch::NodeWatch(const Twins& twins) : twins_(twins), records_(twins.graph().size()) {
  for (const NodeId id : twins.needed()) {
    if (twins.graph()[id].op == Op::kDivide) divisions_.push_back(id);
  }
}

void NodeWatch::see_ordinary(std::span<const Twin> values) {
  for (const NodeId id : twins_.needed()) {
    const Node& node = twins_.graph()[id];
    const Twin& value = values[id];
    Record& record = records_[id];
    if (probes_ > 0 && to_bits(value.exact + 0.0) != to_bits(record.latest + 0.0)) ++record.changes;
    record.latest = value.exact;
    if (!std::isfinite(value.exact)) continue;  // in a branch not taken, or the output shows it

    if (record.squared_sizes == 0) record.first = value.exact;
    record.sum += value.exact - record.first;
    record.squares += std::pow(value.exact - record.first, 2);
    record.squared_sizes += value.exact * value.exact;
    record.squared_errors += value.squared_error();
    if (!(std::abs(value.error()) <= std::abs(record.worst.error()))) record.worst = value;

    if (node.op == Op::kCurve && twins_.curve(node).has_atoms)
      record.misplaced += std::abs(values[node.operands[0]].error());
    std::vector<double>& margins = record.margins;
    const double margin = margin_of(node, values);
    if (margin < (margins.size() < kMarginsKept ? kInfinity : margins.back())) {
      margins.insert(std::ranges::upper_bound(margins, margin), margin);
      margins.resize(std::min(margins.size(), kMarginsKept));
    }
  }
  ++probes_;
}

void NodeWatch::see_signs(const std::function<double(NodeId)>& exact) {
  for (const NodeId id : divisions_) {
    const double divisor = exact(twins_.graph()[id].operands[1]);
    records_[id].negative_divisor |= divisor < 0;
    records_[id].positive_divisor |= divisor > 0;
  }
}

double NodeWatch::chance_of_jump(const Record& record) const {
  const std::vector<double>& margins = record.margins;
  if (margins.empty()) return record.misplaced / probes_;
  if (margins.size() == kMarginsKept && margins.back() <= 1) return 1;
  const auto crossed = static_cast<double>(std::ranges::upper_bound(margins, 1.0) - margins.begin());
  return std::max(crossed, static_cast<double>(margins.size()) / std::max(margins.back(), 1.0)) / probes_;
}

NodeWatch::Jumps NodeWatch::jumps(const std::vector<bool>& marked) const {
  Jumps found;
  double greatest = 0;
  for (const NodeId id : twins_.needed()) {
    const double chance = marked[id] ? chance_of_jump(records_[id]) : 0;
    found.chance += chance;
    if (chance > greatest) greatest = chance, found.likeliest = id;
  }
  return found;
}

std::optional<NodeId> NodeWatch::pole(const std::vector<bool>& marked) const {
  for (const NodeId id : divisions_) {
    if (marked[id] && records_[id].negative_divisor && records_[id].positive_divisor) return id;
  }
  return std::nullopt;
}

std::optional<NodeId> NodeWatch::rare_event(const std::vector<bool>& marked) const {
  constexpr std::size_t kFewestChanges = 16;
  const auto is_still = [&](NodeId id) { return records_[id].changes < kFewestChanges; };
  const auto is_zero = [&](NodeId id) { return is_still(id) && records_[id].squared_sizes == 0; };
  for (const NodeId id : twins_.needed()) {
    const Node& node = twins_.graph()[id];
    if (!marked[id] || !is_still(id) || std::ranges::all_of(node.used(), is_still)) continue;
    const bool has_zero_factor =
        (node.op == Op::kMultiply || node.op == Op::kDivide) && std::ranges::any_of(node.used(), is_zero);
    if (!has_zero_factor) return id;
  }
  return std::nullopt;
}

std::optional<std::pair<NodeId, Twin>> NodeWatch::first_ruined(const std::vector<bool>& marked,
                                                               double share) const {
  for (const NodeId id : twins_.needed()) {
    const Record& record = records_[id];
    const bool holds =
        std::isfinite(record.squared_errors) && record.squared_errors <= share * share * record.squared_sizes;
    if (marked[id] && !holds) return std::pair(id, record.worst);
  }
  return std::nullopt;
}

std::optional<NodeId> NodeWatch::first_noisy(const std::vector<bool>& marked, double noise) const {
  for (const NodeId id : twins_.needed()) {
    const Record& record = records_[id];
    const double squares = record.squares - record.sum * record.sum / probes_;
    if (marked[id] && squares > 0 && record.squared_errors >= noise * noise * squares) return id;
  }
  return std::nullopt;
}

NodeId source_of_error(const Graph& graph, NodeId id, std::span<const Twin> values) {
  constexpr double kInherited = 1.0 / 16;  // an operand with this share of the error is to blame for it
  while (graph[id].op > Op::kCurve) {
    std::span<const NodeId> operands = graph[id].used();
    if (graph[id].op == Op::kIf && relative_error(values[operands[0]]) == 0)
      operands = operands.subspan(values[operands[0]].exact != 0 ? 1 : 2, 1);
    const NodeId worst =
        std::ranges::max(operands, {}, [&](NodeId operand) { return relative_error(values[operand]); });
    if (relative_error(values[worst]) < kInherited * std::min(relative_error(values[id]), 1.0)) break;
    id = worst;
  }
  return id;
}

}  // namespace giveortake

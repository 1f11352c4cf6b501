#include "kernels/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/input_error.hpp"
#include "base/invariant.hpp"
#include "kernels/limits.hpp"

namespace giveortake {
namespace {

void require_capacity(std::size_t needed, std::size_t limit, const char* what) {
  if (needed <= limit) return;
  throw InputError(fmt::format("the scenario needs more than {} {}", limit, what),
                   "split it into smaller scenarios, or report fewer outputs");
}

std::vector<NodeId> operands_of(std::span<const Node> effects) {
  std::vector<NodeId> roots;
  for (const Node& effect : effects) roots.insert(roots.end(), effect.used().begin(), effect.used().end());
  return roots;
}

/// Whether each node may have atoms. It errs towards yes, which only costs speed.
std::vector<bool> find_atoms(const Graph& graph, const std::vector<OwnedCurve>& curves) {
  std::vector<bool> atoms(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    const auto has_atoms = [&](NodeId operand) -> bool { return atoms[operand]; };
    const auto may_be_zero = [&](NodeId operand) { return atoms[operand] && !graph.constant_value(operand); };
    if (node.op == Op::kCurve) {
      atoms[id] = curves[node.payload].has_atoms;
    } else if (node.op == Op::kFloor || node.op == Op::kCeil || node.op >= Op::kLess) {
      atoms[id] = node.op != Op::kIf || atoms[node.operands[1]] || atoms[node.operands[2]];
    } else if (node.op == Op::kMin || node.op == Op::kMax) {
      atoms[id] = std::ranges::any_of(node.used(), has_atoms);
    } else if (node.op != Op::kUniform) {
      const bool absorbs = node.op == Op::kMultiply || node.op == Op::kDivide || node.op == Op::kPower;
      atoms[id] =
          std::ranges::all_of(node.used(), has_atoms) || (absorbs && std::ranges::any_of(node.used(), may_be_zero));
    }
  }
  return atoms;
}

/// Emits each node just before its first use, and frees its slot after its last, so that few slots are live and
/// they stay in cache. Constants are written again at each use rather than held.
class TapeWriter {
 public:
  TapeWriter(const Graph& graph, std::span<const Node> effects, Program& program)
      : graph_(graph), program_(program), atoms_(find_atoms(graph, program.curves)) {
    const std::vector<NodeId> roots = operands_of(effects);
    const std::vector<bool> needed = graph.reachable(roots);
    for (const NodeId root : roots) ++uses_[root];
    for (NodeId id = 0; id < graph.size(); ++id) {
      if (!needed[id]) continue;
      for (const NodeId operand : graph[id].used()) ++uses_[operand];
    }
  }

  /// Each uniform that is needed and not yet drawn.
  void write_uniforms() {
    for (NodeId id = 0; id < graph_.size(); ++id) {
      if (graph_[id].op == Op::kUniform && uses_[id] > 0 && !is_ready(id)) slot_[id] = emit(graph_[id]);
    }
  }

  void write(const Node& effect) {
    std::vector<NodeId> pending(effect.used().rbegin(), effect.used().rend());
    while (!pending.empty()) {
      const NodeId id = pending.back();
      if (is_ready(id)) {
        pending.pop_back();
        continue;
      }
      const std::span<const NodeId> operands = graph_[id].used();
      const auto missing = std::ranges::find_if_not(operands, [&](NodeId operand) { return is_ready(operand); });
      if (missing != operands.end()) {
        pending.push_back(*missing);
      } else {
        slot_[id] = emit(graph_[id]);
      }
    }
    emit(effect);
    if (effect.op != Op::kSieve) return;
    program_.sieve->end = program_.tape.size();
    for (NodeId id = 0; id < graph_.size(); ++id) {
      if (slot_[id] != kNoSlot && uses_[id] > 0) program_.sieve->carried.push_back(slot_[id]);
    }
  }

 private:
  static constexpr std::uint16_t kNoSlot = 0xFFFF;

  [[nodiscard]] bool is_ready(NodeId id) const { return slot_[id] != kNoSlot || graph_[id].op == Op::kConstant; }

  std::uint16_t take_slot() {
    if (free_.empty()) {
      require_capacity(program_.slots + 1, limits::kSlots, "intermediate values at once");
      return static_cast<std::uint16_t>(program_.slots++);
    }
    const std::uint16_t slot = free_.back();
    free_.pop_back();
    return slot;
  }

  std::uint16_t emit(const Node& node) {
    Instruction instruction{.op = node.op, .payload = node.payload};
    std::span<const NodeId> operands = node.used();
    if (std::ranges::all_of(operands, [&](NodeId id) -> bool { return atoms_[id]; })) {
      instruction.flags |= Instruction::kExact;
    }
    if (takes_immediate(node.op) && graph_.constant_value(operands[1])) {
      instruction.flags |= Instruction::kImmediate;
      instruction.payload = graph_[operands[1]].payload;
      operands = operands.first(1);
    }
    std::array<std::uint16_t, 3> slots{};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      slots[i] = graph_.constant_value(operands[i]) ? emit(graph_[operands[i]]) : slot_[operands[i]];
    }
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (graph_.constant_value(operands[i]) || --uses_[operands[i]] == 0) free_.push_back(slots[i]);
    }
    instruction.a = slots[0];
    instruction.b = slots[1];
    if (node.op == Op::kIf) instruction.payload = slots[2];
    if (node.op < Op::kTally) instruction.out = take_slot();
    program_.tape.push_back(instruction);
    require_capacity(program_.tape.size(), limits::kInstructions, "operations");
    return instruction.out;
  }

  const Graph& graph_;
  Program& program_;
  std::vector<bool> atoms_;
  std::vector<std::uint32_t> uses_ = std::vector<std::uint32_t>(graph_.size());
  std::vector<std::uint16_t> slot_ = std::vector<std::uint16_t>(graph_.size(), kNoSlot);
  std::vector<std::uint16_t> free_;
};

}  // namespace

NodeId ProgramBuilder::uniform(Stream stream) {
  const auto [entry, added] = stream_numbers_.try_emplace(stream.id, program_.streams.size());
  if (added) program_.streams.push_back(stream);
  return graph_.leaf(Op::kUniform, entry->second);
}

NodeId ProgramBuilder::load(std::uint32_t column) {
  program_.loaded_columns = std::max(program_.loaded_columns, column + 1);
  return graph_.leaf(Op::kLoad, column);
}

std::uint32_t ProgramBuilder::add_curve(OwnedCurve curve) {
  program_.curves.push_back(std::move(curve));
  return static_cast<std::uint32_t>(program_.curves.size() - 1);
}

void ProgramBuilder::sieve(NodeId condition, std::size_t listed) {
  invariant(effects_.empty(), "a sieve is the first effect");
  effects_.push_back({Op::kSieve, {condition}});
  program_.sieve = {moments(graph_.constant(1)), listed};
}

std::uint32_t ProgramBuilder::tally(NodeId value, TallyPlan plan) {
  const TallyPlace place{plan.bins(), program_.counts, program_.sums, program_.extremes};
  program_.counts += place.bins + 1;
  program_.sums += 2;
  program_.extremes += 1 + (plan.edges.empty() ? 0 : place.bins);
  // A constant at the centre adds nothing to any sum, so it needs no place in their tree.
  std::optional<double> constant = graph_.constant_value(value);
  if (constant && plan.centring(*constant) != 0) constant.reset();
  const auto number = static_cast<std::uint32_t>(program_.tallies.size());
  program_.tallies.push_back({std::move(plan), place, constant});
  if (!constant) effects_.push_back({Op::kTally, {value}, number});
  return number;
}

std::uint32_t ProgramBuilder::moments(NodeId value) {
  effects_.push_back({Op::kMoments, {value}, program_.sums});
  return std::exchange(program_.sums, program_.sums + 2);
}

std::uint32_t ProgramBuilder::products(NodeId a, NodeId b) {
  effects_.push_back({Op::kProducts, {a, b}, program_.sums});
  return program_.sums++;
}

std::uint32_t ProgramBuilder::store(NodeId value) {
  invariant(!program_.sieve, "a program with a sieve stores nothing");
  effects_.push_back({Op::kStore, {value}, program_.stored_columns});
  return program_.stored_columns++;
}

Program ProgramBuilder::build(LaterDraws later_draws) const {
  require_capacity(program_.sums, limits::kSums, "running sums");
  Program program = program_;
  TapeWriter writer(graph_, effects_, program);
  if (program.sieve && later_draws == LaterDraws::kBeforeSieve) writer.write_uniforms();
  for (const Node& effect : effects_) writer.write(effect);
  return program;
}

ProgramBuilder::Undrawn ProgramBuilder::build_undrawn() const {
  const std::vector<bool> needed = graph_.reachable(operands_of(effects_));
  ProgramBuilder loading = *this;
  std::vector<std::size_t> streams;
  for (NodeId id = 0; id < graph_.size(); ++id) {
    if (!needed[id] || graph_[id].op != Op::kUniform) continue;
    streams.push_back(graph_[id].payload);
    loading.graph_.replace_with_load(id, loading.program_.loaded_columns++);
  }
  return {loading.build(), streams};
}

ProgramBuilder::Split ProgramBuilder::build_split() const {
  ProgramBuilder drawing;
  drawing.graph_ = graph_;
  drawing.program_ = {.precision = program_.precision,
                      .streams = program_.streams,
                      .curves = program_.curves,
                      .loaded_columns = program_.loaded_columns};
  ProgramBuilder rest = *this;
  rest.program_.loaded_columns = 0;
  rest.program_.streams.clear();

  // Walking back from the effects, the first draw on each path is where the tape is cut.
  std::vector<bool> needed(graph_.size());
  for (const NodeId root : operands_of(effects_)) needed[root] = true;
  for (NodeId id = graph_.size(); id-- > 0;) {
    if (!needed[id] || graph_[id].op == Op::kConstant) continue;
    if (graph_[id].op <= Op::kCurve) {
      rest.graph_.replace_with_load(id, drawing.store(id));
      ++rest.program_.loaded_columns;
    } else {
      for (const NodeId operand : graph_[id].used()) needed[operand] = true;
    }
  }
  return {drawing.build(), rest.build()};
}

}  // namespace giveortake

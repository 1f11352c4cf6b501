#include "kernels/cuda/steps.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>
#include <utility>

#include "kernels/program.hpp"

namespace giveortake::gpu {
namespace {

constexpr std::uint32_t kNone = UINT32_MAX;

/// One instruction as a step, whose operands are still the drafts that made them, in place of slots.
struct Draft {
  Step step;
  std::array<std::uint32_t, 3> reads{kNone, kNone, kNone};  // none where an operand is held or constant
  std::uint32_t last_read = kNone;
  bool dropped = false;
};

bool commutes(Op op) { return op == Op::kAdd || op == Op::kMultiply || op == Op::kProducts; }

std::vector<Draft> draft(const Program& program) {
  std::vector<Draft> drafts;
  std::vector<std::uint32_t> maker(program.slots);
  for (const Instruction& instruction : program.tape) {
    const Op op = instruction.op;
    Draft next{{.op = op, .payload = instruction.payload}};
    const bool immediate = (instruction.flags & Instruction::kImmediate) != 0;
    const std::array<std::uint64_t, 3> slots{instruction.a, instruction.b, instruction.payload};
    for (int i = 0; i < (immediate ? 1 : operand_count(op)); ++i) next.reads[i] = maker[slots[i]];

    if ((op == Op::kConstant || immediate) && program.precision == Precision::kSingle)
      next.step.payload = to_bits(static_cast<float>(from_bits(instruction.payload)));
    if (op < Op::kIf && next.reads[1] != kNone && drafts[next.reads[1]].step.op == Op::kConstant) {
      // Here any second operand can be a constant. A tape writes one for each use, so nothing else reads it.
      Draft& constant = drafts[std::exchange(next.reads[1], kNone)];
      constant.dropped = true;
      next.step.payload = constant.step.payload;
    }
    if (op < Op::kTally) maker[instruction.out] = static_cast<std::uint32_t>(drafts.size());
    drafts.push_back(next);
  }
  return drafts;
}

/// Takes the first operand from registers wherever the step before left it there.
void hold_values(std::vector<Draft>& drafts) {
  std::uint32_t held = kNone;
  for (std::uint32_t i = 0; i < drafts.size(); ++i) {
    auto& [step, reads, last_read, dropped] = drafts[i];
    if (dropped) continue;
    if (commutes(step.op) && reads[1] != kNone && reads[1] == held) std::swap(reads[0], reads[1]);
    const std::uint32_t first = reads[0];
    if (first == held) reads[0] = kNone;
    for (const std::uint32_t read : reads) {
      if (read != kNone) drafts[read].last_read = i;
    }
    held = step.op < Op::kTally ? i : first;
  }
}

/// Returns how many slots it took. The busiest get the lowest numbers, since only those may fit in shared memory.
std::uint32_t assign_slots(std::vector<Draft>& drafts) {
  std::vector<std::uint32_t> slot_of(drafts.size(), kNone);
  std::vector<std::uint32_t> vacant;
  std::vector<std::uint32_t> accesses;
  for (std::uint32_t i = 0; i < drafts.size(); ++i) {
    for (const std::uint32_t read : drafts[i].reads) {
      if (read == kNone) continue;
      ++accesses[slot_of[read]];
      const bool is_last = drafts[read].last_read == i;
      if (is_last) vacant.push_back(slot_of[read]), drafts[read].last_read = kNone;
    }
    if (drafts[i].last_read == kNone) continue;
    if (vacant.empty()) {
      vacant.push_back(static_cast<std::uint32_t>(accesses.size()));
      accesses.push_back(0);
    }
    slot_of[i] = vacant.back();
    vacant.pop_back();
    ++accesses[slot_of[i]];
  }

  std::vector<std::uint16_t> busiest(accesses.size());
  std::iota(busiest.begin(), busiest.end(), 0);
  std::ranges::stable_sort(busiest, std::greater{}, [&](std::uint16_t slot) { return accesses[slot]; });
  std::vector<std::uint16_t> rank(busiest.size());
  for (std::size_t i = 0; i < busiest.size(); ++i) rank[busiest[i]] = static_cast<std::uint16_t>(i);
  for (std::uint32_t i = 0; i < drafts.size(); ++i) {
    Step& step = drafts[i].step;
    const auto [a, b, c] = drafts[i].reads;
    if (a != kNone) step.a = rank[slot_of[a]];
    if (b != kNone) step.b = rank[slot_of[b]];
    if (c != kNone) step.payload = rank[slot_of[c]];
    if (slot_of[i] != kNone) step.out = rank[slot_of[i]];
  }
  return static_cast<std::uint32_t>(accesses.size());
}

std::uint8_t stages_of(const Step& step) {
  unsigned stage = Step::kOperate;
  if (step.op == Op::kUniform) stage = Step::kDraw;
  if (step.op == Op::kCurve) stage = Step::kCurve;
  if (step.op == Op::kTally) stage = Step::kTally;
  if (step.op == Op::kMultiply) stage = step.b == Step::kNoSlot ? Step::kTimesConstant : Step::kTimesSlot;
  return stage | (step.a != Step::kNoSlot ? Step::kFetch : 0) | (step.out != Step::kNoSlot ? Step::kKeep : 0);
}

bool needs_payload(const Step& step) {
  const bool operates_with_it = step.op == Op::kConstant || step.op == Op::kLoad || step.op == Op::kStore ||
                                step.op == Op::kIf || (operand_count(step.op) == 2 && step.b == Step::kNoSlot);
  return (step.stages & Step::kTimesConstant) != 0 || ((step.stages & Step::kOperate) != 0 && operates_with_it);
}

/// Adds `next` to `step`, if its stages all come later and need none of the same fields. Says whether it did.
bool join(Step& step, const Step& next) {
  // A tally leaves the value alone, so it makes no difference that keeping comes after it.
  const unsigned before = next.stages == Step::kTally ? step.stages & ~Step::kKeep : step.stages;
  if (std::countr_zero(next.stages) < static_cast<int>(std::bit_width(before))) return false;
  if (needs_payload(step) && needs_payload(next)) return false;
  const bool has_operand = (next.stages & Step::kOperate) != 0 && operand_count(next.op) >= 2;
  if (step.b != Step::kNoSlot && has_operand) return false;

  step.stages |= next.stages;
  if ((next.stages & Step::kOperate) != 0) step.op = next.op;
  if (next.b != Step::kNoSlot) step.b = next.b;
  if (next.out != Step::kNoSlot) step.out = next.out;
  if (needs_payload(next)) step.payload = next.payload;
  return true;
}

}  // namespace

Steps::Steps(const Program& program) {
  std::vector<Draft> drafts = draft(program);
  hold_values(drafts);
  slots = assign_slots(drafts);
  for (auto& [step, reads, last_read, dropped] : drafts) {
    if (dropped) continue;
    const auto number = static_cast<std::uint32_t>(step.payload);
    if (step.op == Op::kUniform) streams.push_back(number);
    if (step.op == Op::kCurve) curves.push_back(number);
    if (step.op == Op::kProducts) sums.push_back(number);
    if (step.op == Op::kMoments) sums.insert(sums.end(), {number, number + 1});
    if (step.op == Op::kTally) {
      const std::uint32_t first_sum = program.tallies[tallies.emplace_back(number)].place.first_sum;
      sums.insert(sums.end(), {first_sum, first_sum + 1});
    }
    step.stages = stages_of(step);
    if (list.empty() || !join(list.back(), step)) list.push_back(step);
  }
}

}  // namespace giveortake::gpu

#include "kernels/cuda/block_layout.hpp"

#include <algorithm>

#include "kernels/program.hpp"

namespace giveortake::gpu {
namespace {

constexpr std::size_t kCacheLine = 128;

std::size_t in_whole_lines(std::size_t bytes) { return (bytes + kCacheLine - 1) / kCacheLine * kCacheLine; }

}  // namespace

BlockLayout::BlockLayout(const Program& program, const Steps& steps, std::size_t shared_limit) {
  const std::size_t width = with_real(program.precision, []<class Real>() { return sizeof(Real); });
  const std::size_t slot_bytes = width * kSamplesPerThread * kThreads;
  shared_slots = static_cast<std::uint32_t>(std::min<std::size_t>(steps.slots, shared_limit / slot_bytes));
  shared_bytes = shared_slots * slot_bytes;
  scratch_bytes = (steps.slots - shared_slots) * slot_bytes;

  counters_offset = shared_bytes;
  for (const std::uint32_t number : steps.tallies) {
    const TallyPlan& plan = program.tallies[number].plan;
    const Span wanted = plan.edges.empty() ? plan.likely_bins : Span{0, plan.bins()};
    const auto words = static_cast<std::uint32_t>((wanted.size() + 1) / 2);
    Window& window = windows.emplace_back();
    if (shared_bytes + words * sizeof(std::uint32_t) > shared_limit) continue;
    window = {static_cast<std::uint32_t>(wanted.begin), static_cast<std::uint32_t>(wanted.size()),
              static_cast<std::uint32_t>(shared_bytes)};
    counter_words += words;
    shared_bytes += words * sizeof(std::uint32_t);
  }

  const std::size_t sums_bytes = in_whole_lines(steps.sums.size() * (kThreads + kPartialsPerRow) * width);
  shared_sums = in_whole_lines(shared_bytes) + sums_bytes <= shared_limit;
  std::size_t& end = shared_sums ? shared_bytes : scratch_bytes;
  sums_offset = in_whole_lines(end);
  end = sums_offset + sums_bytes;
}

}  // namespace giveortake::gpu

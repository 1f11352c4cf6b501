// Packs the samples that pass a sieve into full blocks, so that the rest of the tape spends nothing on the others.
#if defined(GIVEORTAKE_SIEVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GIVEORTAKE_SIEVE_INL
#undef GIVEORTAKE_SIEVE_INL
#else
#define GIVEORTAKE_SIEVE_INL
#endif

#include <bit>

#include "kernels/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace giveortake::cpu::HWY_NAMESPACE {

/// Lists the lanes, of the first `count`, that are above 0. Returns how many there are.
template <class Real>
HWY_INLINE std::size_t find_passing(const Real* condition, std::size_t count, std::uint32_t* lanes) {
  constexpr std::uint32_t kAtOnce = 64;
  std::size_t found = 0;
  for (std::uint32_t start = 0; start < count; start += kAtOnce) {
    std::uint64_t passing = 0;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kAtOnce; i += kLanes<Real>) {
      std::uint8_t bytes[8]{};
      hn::StoreMaskBits(kReals<Real>, hn::Gt(load(condition + start + i), reals<Real>(0)), bytes);
      passing |= (bytes[0] | std::uint64_t{bytes[1]} << 8) << i;
    }
    if (count - start < kAtOnce) passing &= (std::uint64_t{1} << (count - start)) - 1;
    for (; passing != 0; passing &= passing - 1) lanes[found++] = start + std::countr_zero(passing);
  }
  return found;
}

/// Several columns at once, so that each lane's number is read once for all of them. It is scalar, since
/// Highway 1.0's CompressStore measured three times slower on AVX2.
template <std::size_t kColumns, class Real>
HWY_INLINE void gather(std::span<const std::uint32_t> lanes, const Real* const* from, Real* const* to) {
  const Real* sources[kColumns];
  Real* targets[kColumns];
  std::copy_n(from, kColumns, sources);
  std::copy_n(to, kColumns, targets);
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const std::size_t lane = lanes[i];
    for (std::size_t column = 0; column < kColumns; ++column) targets[column][i] = sources[column][lane];
  }
}

/// One chunk's samples that have passed, and wait with their carried values for the rest of the tape. They never
/// wait for the next chunk's, so each chunk's sums depend on that chunk alone.
template <class Real>
class PassedSamples {
 public:
  PassedSamples(Workspace<Real>& workspace, const Chunk& chunk)
      : workspace_(workspace), chunk_(chunk), sieve_(*workspace.job.program->sieve) {}

  [[nodiscard]] std::size_t count() const { return count_; }

  /// After the tape has run over a block as far as the sieve. Less than a block may be waiting.
  HWY_NOINLINE void admit(const BlockSamples& block) {
    std::uint32_t list[kBlock<Real>];
    const Real* condition = slot(workspace_.job.program->tape[sieve_.end - 1].a);
    const std::span<const std::uint32_t> lanes(list, find_passing(condition, block.count, list));
    if (lanes.empty()) return;
    constexpr std::size_t kAtOnce = 3;
    for (std::size_t first = 0; first < sieve_.carried.size(); first += kAtOnce) {
      const std::size_t columns = std::min(kAtOnce, sieve_.carried.size() - first);
      const Real* from[kAtOnce]{};
      Real* to[kAtOnce]{};
      for (std::size_t i = 0; i < columns; ++i)
        from[i] = slot(sieve_.carried[first + i]), to[i] = waiting(first + i) + count_;
      if (columns == 1) gather<1>(lanes, from, to);
      if (columns == 2) gather<2>(lanes, from, to);
      if (columns == 3) gather<3>(lanes, from, to);
    }
    std::uint64_t* numbers = numbers_ + count_;
    const std::uint64_t first = block.first;
    for (std::size_t i = 0; i < lanes.size(); ++i) numbers[i] = first + lanes[i];
    for (const std::uint64_t sample : std::span(numbers, lanes.size())) {
      const std::uint64_t number = workspace_.job.layout.sample_number(chunk_.replicate, sample);
      if (number >= workspace_.listed_below) break;
      workspace_.passed.push_back(number);
    }
    count_ += lanes.size();
  }

  /// Puts up to a block of them into the slots. Spare lanes repeat the first, so that every value is one that its
  /// instruction can take.
  HWY_NOINLINE BlockSamples release() {
    const std::size_t released = std::min(count_, kBlock<Real>);
    const auto move = [&](auto* queue, auto* block) HWY_ATTR {
      std::fill(std::copy_n(queue, released, block), block + kBlock<Real>, queue[0]);
      std::copy(queue + released, queue + count_, queue);
    };
    for (std::size_t carried = 0; carried < sieve_.carried.size(); ++carried)
      move(waiting(carried), slot(sieve_.carried[carried]));
    move(numbers_, released_numbers_);
    count_ -= released;
    return {.chunk = chunk_, .count = released, .scattered = released_numbers_};
  }

 private:
  [[nodiscard]] Real* slot(std::size_t number) const { return workspace_.slots.get() + number * kBlock<Real>; }
  [[nodiscard]] Real* waiting(std::size_t carried) const {
    return workspace_.waiting.get() + carried * 2 * kBlock<Real>;
  }

  HWY_ALIGN std::uint64_t numbers_[2 * kBlock<Real>];
  HWY_ALIGN std::uint64_t released_numbers_[kBlock<Real>];
  Workspace<Real>& workspace_;
  const Chunk& chunk_;
  const Program::Sieve& sieve_;
  std::size_t count_ = 0;
};

}  // namespace giveortake::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

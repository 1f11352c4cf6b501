#pragma once

#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <algorithm>

#include "kernels/backend.hpp"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/memory.cuh"

namespace giveortake::gpu {

template <class T>
DeviceArray<T> filled(std::size_t size, T value) {
  DeviceArray<T> array(size);
  thrust::fill_n(thrust::device, array.data(), size, value);
  return array;
}

/// Consecutive chunks that form a whole subtree of a SumTree.
struct Branch {
  std::uint32_t first;  // within the launch
  std::uint32_t level;
};

/// Adds one sum over one branch, in SumTree's order, so that far fewer rows go back to the host.
struct FoldBranch {
  const Branch* branches;
  double* chunk_sums;
  double* folded;
  std::size_t sums;

  GIVEORTAKE_HOST_DEVICE void operator()(std::size_t item) const {
    const Branch branch = branches[item / sums];
    double* column = chunk_sums + branch.first * sums + item % sums;
    const std::size_t size = std::size_t{1} << branch.level;
    for (std::size_t width = 1; width < size; width *= 2) {
      for (std::size_t i = 0; i < size; i += 2 * width) column[i * sums] += column[(i + width) * sums];
    }
    folded[item] = column[0];
  }
};

/// Where the kernel leaves its results on the current GPU.
class DeviceTally {
 public:
  explicit DeviceTally(const Job& job)
      : job_(job),
        counts_(filled<Count>(std::size_t{job.program->counts} * job.layout.replicates, 0)),
        lowest_(filled<Ordinal>(job.program->extremes, INT64_MAX)),
        highest_(filled<Ordinal>(job.program->extremes, INT64_MIN)),
        first_invalid_(filled<Ordinal>(job.program->tallies.size(), Tally::kNone)) {}

  template <class Real>
  void attach(Launch<Real>& launch) {
    // The sums of a constant output are never written, and stay 0.
    if (const std::size_t size = launch.chunks.size() * launch.sums; size > chunk_sums_.size())
      chunk_sums_ = filled(size, 0.0);
    launch.chunk_sums = chunk_sums_.data();
    launch.counts = counts_.data();
    launch.lowest = lowest_.data();
    launch.highest = highest_.data();
    launch.first_invalid = first_invalid_.data();
  }

  /// The sums of the launch that has just finished, for each replicate.
  std::vector<SumTree> take_sums(Span chunks) {
    const std::vector<Branch> branches = branches_of(chunks);
    const std::size_t sums = job_.program->sums;
    std::vector<double> rows(branches.size() * sums);
    branches_.reserve(branches.size());
    branches_.write(branches);
    folded_.reserve(rows.size());
    thrust::for_each_n(thrust::device, thrust::counting_iterator<std::size_t>(0), rows.size(),
                       FoldBranch{branches_.data(), chunk_sums_.data(), folded_.data(), sums});
    folded_.read(rows);

    std::vector<SumTree> trees(job_.layout.replicates);
    const double* row = rows.data();
    for (const Branch& branch : branches) {
      const Chunk chunk = job_.layout.chunk(chunks.begin + branch.first);
      trees[chunk.replicate].add(chunk.round, {branch.level, {row, row + sums}});
      row += sums;
    }
    return trees;
  }

  /// The counts and extremes of every launch so far.
  [[nodiscard]] Tally totals() const {
    Tally tally(*job_.program, job_.layout.replicates);
    for (std::size_t r = 0; r < tally.replicates.size(); ++r) {
      read(counts_, tally.replicates[r].counts, r * job_.program->counts);
    }
    read(lowest_, tally.extremes.lowest);
    read(highest_, tally.extremes.highest);
    read(first_invalid_, tally.extremes.first_invalid);
    return tally;
  }

 private:
  /// One thread folds a branch, so they are kept small.
  static constexpr std::uint32_t kHighestLevel = 6;

  template <class OnDevice, class OnHost>
  static void read(const DeviceArray<OnDevice>& array, std::vector<OnHost>& values, std::size_t from = 0) {
    static_assert(sizeof(OnDevice) == sizeof(OnHost));
    array.read({reinterpret_cast<OnDevice*>(values.data()), values.size()}, from);
  }

  [[nodiscard]] std::vector<Branch> branches_of(Span chunks) const {
    std::vector<Branch> branches;
    for (std::uint64_t index = chunks.begin; index < chunks.end;
         index += std::uint64_t{1} << branches.back().level) {
      const std::uint64_t round = job_.layout.chunk(index).round;
      const std::uint64_t room = std::min(chunks.end - index, job_.layout.rounds.end - round);
      std::uint32_t level = 0;
      while (level < kHighestLevel && round % (2U << level) == 0 && 2U << level <= room) ++level;
      branches.push_back({static_cast<std::uint32_t>(index - chunks.begin), level});
    }
    return branches;
  }

  const Job& job_;
  DeviceArray<Count> counts_;
  DeviceArray<Ordinal> lowest_;
  DeviceArray<Ordinal> highest_;
  DeviceArray<Ordinal> first_invalid_;
  DeviceArray<double> chunk_sums_;
  DeviceArray<double> folded_;
  DeviceArray<Branch> branches_;
};

}  // namespace giveortake::gpu

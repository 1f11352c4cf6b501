#pragma once

#include "kernels/backend.hpp"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/memory.cuh"

namespace giveortake::gpu {

/// Where the kernel lists the samples that pass the sieve. Only the entries that it made come back to the host.
class DevicePassed {
 public:
  /// `listed_below` is as a tally's list gives it; at 0, nothing is listed.
  template <class Real>
  void attach(Launch<Real>& launch, std::uint64_t listed_below) {
    launch.listed_below = listed_below;
    if (listed_below == 0) return;
    entries_.reserve(launch.chunks.size() * PassedEntry::kPerChunk);
    count_.reserve(1);
    const unsigned none = 0;
    count_.write({&none, 1});
    launch.passed = entries_.data();
    launch.passed_count = count_.data();
  }

  /// Their numbers, after the launch has finished.
  template <class Real>
  [[nodiscard]] std::vector<std::uint64_t> numbers(const Launch<Real>& launch) const {
    unsigned count = 0;
    if (launch.listed_below > 0) count_.read({&count, 1});
    std::vector<PassedEntry> entries(count);
    entries_.read(entries);
    std::vector<std::uint64_t> numbers;
    for (const PassedEntry entry : entries) {
      const Chunk chunk = launch.layout.chunk(launch.chunks.begin + entry.chunk());
      for (unsigned k = 0; k < kSamplesPerThread; ++k) {
        if (entry.has(k))
          numbers.push_back(launch.layout.sample_number(chunk.replicate, chunk.first() + entry.position(k)));
      }
    }
    return numbers;
  }

 private:
  DeviceArray<PassedEntry> entries_;
  DeviceArray<unsigned> count_;
};

}  // namespace giveortake::gpu

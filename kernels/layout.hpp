#pragma once

#include <algorithm>
#include <cstdint>

#include "distributions/host_device.hpp"

namespace giveortake {

/// The unit of work, and of summation: changing it changes the last bits of every mean.
inline constexpr std::uint32_t kChunkSamples = 8192;

/// Whole numbers from `begin` up to, but not including, `end`.
struct Span {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] GIVEORTAKE_HOST_DEVICE std::uint64_t size() const { return end - begin; }
};

struct Chunk {
  std::uint32_t replicate;
  std::uint32_t samples;  // kChunkSamples, but for the last of a replicate
  std::uint64_t round;    // its number within the replicate

  [[nodiscard]] GIVEORTAKE_HOST_DEVICE std::uint64_t first() const { return round * kChunkSamples; }
};

/// How a run's samples are cut up. They are dealt in turn to independent replicates, so sample n of the run is
/// sample n / replicates of replicate n % replicates. A round is one chunk of each replicate.
struct Layout {
  std::uint64_t samples = 0;
  std::uint32_t replicates = 1;
  Span rounds;  // the part to run

  static Layout whole(std::uint64_t samples, std::uint32_t replicates = 1) {
    const std::uint64_t per_round = std::uint64_t{replicates} * kChunkSamples;
    return {samples, replicates, {0, (samples + per_round - 1) / per_round}};
  }

  [[nodiscard]] GIVEORTAKE_HOST_DEVICE std::uint64_t samples_of(std::uint32_t replicate) const {
    return (samples + replicates - 1 - replicate) / replicates;
  }

  [[nodiscard]] GIVEORTAKE_HOST_DEVICE std::uint64_t sample_number(std::uint32_t replicate,
                                                                   std::uint64_t sample) const {
    return sample * replicates + replicate;
  }

  [[nodiscard]] GIVEORTAKE_HOST_DEVICE std::uint64_t chunks() const { return rounds.size() * replicates; }

  /// How many of a replicate's samples lie in these chunks.
  [[nodiscard]] std::uint64_t samples_in(Span chunks, std::uint32_t replicate) const {
    const auto before = [&](std::uint64_t index) {
      const std::uint64_t first = replicate * rounds.size();
      const std::uint64_t round = rounds.begin + std::clamp(index, first, first + rounds.size()) - first;
      return std::min(round * kChunkSamples, samples_of(replicate));
    };
    return before(chunks.end) - before(chunks.begin);
  }

  /// Chunks are listed replicate by replicate.
  [[nodiscard]] GIVEORTAKE_HOST_DEVICE Chunk chunk(std::uint64_t index) const {
    const auto replicate = static_cast<std::uint32_t>(index / rounds.size());
    const std::uint64_t round = rounds.begin + index - replicate * rounds.size();
    const std::uint64_t left = samples_of(replicate) - round * kChunkSamples;
    return {replicate, left < kChunkSamples ? static_cast<std::uint32_t>(left) : kChunkSamples, round};
  }
};

}  // namespace giveortake

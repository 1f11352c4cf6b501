#pragma once

#include <cstddef>
#include <cstdint>

/// Capacities, the same on every back end. They are enforced when a tape is compiled or a run is set up.
namespace giveortake::limits {

inline constexpr std::size_t kInstructions = 1 << 20;
inline constexpr std::size_t kSlots = 1 << 15;
inline constexpr std::size_t kSums = 1 << 16;
inline constexpr std::uint64_t kSamples = 1'000'000'000'000'000;  // counts stay exact as doubles
inline constexpr std::uint32_t kReplicates = 256;

}  // namespace giveortake::limits

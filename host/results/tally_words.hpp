#pragma once

#include <span>

#include "kernels/tally.hpp"

namespace giveortake {

/// Tallies as 64-bit words, each list with its length before it. docs/results.md gives the order.
std::vector<std::uint64_t> words_of(std::span<const Tally> tallies);

/// Throws std::out_of_range if the words are too few.
std::vector<Tally> tallies_from(std::span<const std::uint64_t> words);

/// Whether they have the same number of everything, and so can be merged.
bool same_shape(const Tally& a, const Tally& b, std::size_t sums);

}  // namespace giveortake

#pragma once

#include <span>
#include <vector>

#include "kernels/random.hpp"

namespace giveortake {

/// Joe and Kuo's direction numbers for one dimension, from 0, unscrambled.
SobolCoordinate sobol_coordinate(std::uint32_t dimension);

/// An independent scramble (Matousek's random linear matrix, and a digital shift) of each stream in each replicate,
/// replicate by replicate. It serves `points` points of each; asking for more leaves those unchanged.
std::vector<SobolCoordinate> scramble(std::span<const Stream> streams, std::uint64_t seed, std::uint32_t replicates,
                                      std::uint64_t points);

}  // namespace giveortake

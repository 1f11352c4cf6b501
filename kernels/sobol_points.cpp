#include "kernels/sobol_points.hpp"

#include <algorithm>
#include <bit>
#include <boost/random/detail/sobol_table.hpp>
#include <stdexcept>

namespace giveortake {
namespace {

using Table = boost::random::detail::qrng_tables::sobol;

constexpr std::uint64_t kTopBit = std::uint64_t{1} << 63;

/// Whole blocks are drawn even where few samples are wanted.
constexpr int kLeastDigits = 13;

}  // namespace

SobolCoordinate sobol_coordinate(std::uint32_t dimension) {
  if (dimension >= Table::max_dimension) throw std::out_of_range("no Sobol direction numbers for this dimension");
  SobolCoordinate coordinate{};
  std::uint64_t* direction = coordinate.direction;
  if (dimension == 0) {
    for (int digit = 0; digit < SobolCoordinate::kDirections; ++digit) direction[digit] = kTopBit >> digit;
    return coordinate;
  }
  const unsigned polynomial = Table::polynomial(dimension - 1);
  const int degree = static_cast<int>(std::bit_width(polynomial)) - 1;
  for (int digit = 0; digit < degree; ++digit) {
    direction[digit] = std::uint64_t{Table::minit(dimension - 1, digit)} << (63 - digit);
  }
  for (int digit = degree; digit < SobolCoordinate::kDirections; ++digit) {
    direction[digit] = direction[digit - degree] >> degree;
    for (int back = 1; back <= degree; ++back) {
      if ((polynomial >> (degree - back) & 1) != 0) direction[digit] ^= direction[digit - back];
    }
  }
  return coordinate;
}

std::vector<SobolCoordinate> scramble(std::span<const Stream> streams, std::uint64_t seed, std::uint32_t replicates,
                                      std::uint64_t points) {
  const int digits =
      std::clamp(static_cast<int>(std::bit_width(points)), kLeastDigits, SobolCoordinate::kDirections);
  std::vector<SobolCoordinate> scrambled(streams.size() * replicates);
  for (std::size_t s = 0; s < streams.size(); ++s) {
    const SobolCoordinate plain = sobol_coordinate(streams[s].dimension);
    for (std::uint32_t replicate = 0; replicate < replicates; ++replicate) {
      const auto random = [&](int number) { return philox::bits(seed, ~streams[s].id, replicate, number); };
      SobolCoordinate& result = scrambled[replicate * streams.size() + s];
      result.shift = random(0);
      for (int column = 0; column < digits; ++column) {
        const std::uint64_t entries = (random(column + 1) | kTopBit) >> column;  // unit lower triangular
        for (int digit = column; digit < digits; ++digit) {
          if ((plain.direction[digit] & kTopBit >> column) != 0) result.direction[digit] ^= entries;
        }
      }
    }
  }
  return scrambled;
}

}  // namespace giveortake

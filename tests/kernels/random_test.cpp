#include "kernels/random.hpp"

#include <set>

#include "kernels/sobol_points.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;

TEST_CASE("Philox gives Random123's known answers", "[kernels]") {
  using Words = std::array<std::uint32_t, 4>;
  CHECK(philox::words(0, 0, 0) == Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(philox::words(UINT64_MAX, UINT64_MAX, UINT64_MAX) == Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
}

TEST_CASE("Scrambled Sobol points keep one point in each cell of a net", "[kernels]") {
  const std::vector<Stream> streams{{1, 0}, {2, 1}};
  const std::vector<SobolCoordinate> points = scramble(streams, 5, 2, 1024);
  for (int bits = 1; bits < 10; ++bits) {
    std::set<std::pair<std::uint64_t, std::uint64_t>> cells;
    for (std::uint64_t i = 0; i < 1024; ++i)
      cells.emplace(points[0].bits(i) >> (64 - bits), points[1].bits(i) >> (54 + bits));
    CHECK(cells.size() == 1024);
  }
  CHECK(points[0].bits(0) != points[2].bits(0));
  CHECK(scramble(streams, 5, 2, 1 << 30)[1].bits(1000) == points[1].bits(1000));
}

// cuRAND's host generators need no GPU.

#include <curand.h>

#include "kernels/sobol_points.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;

TEST_CASE("The Sobol direction numbers are cuRAND's", "[cuda]") {
  curandDirectionVectors64_t* theirs = nullptr;
  REQUIRE(curandGetDirectionVectors64(&theirs, CURAND_DIRECTION_VECTORS_64_JOEKUO6) == CURAND_STATUS_SUCCESS);
  for (std::uint32_t dimension = 0; dimension < 3600; ++dimension) {
    const SobolCoordinate ours = sobol_coordinate(dimension);
    CAPTURE(dimension);
    REQUIRE(std::equal(ours.direction, ours.direction + SobolCoordinate::kDirections, theirs[dimension]));
  }
}

TEST_CASE("Philox is keyed as cuRAND keys it", "[cuda]") {
  constexpr std::uint64_t kSeed = 0x0123456789ABCDEF;
  curandGenerator_t generator = nullptr;
  std::array<std::uint32_t, 4> theirs{};
  REQUIRE(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10) == CURAND_STATUS_SUCCESS);
  REQUIRE(curandSetPseudoRandomGeneratorSeed(generator, kSeed) == CURAND_STATUS_SUCCESS);
  REQUIRE(curandGenerate(generator, theirs.data(), theirs.size()) == CURAND_STATUS_SUCCESS);
  curandDestroyGenerator(generator);
  CHECK(philox::words(kSeed, 0, 0) == theirs);
}

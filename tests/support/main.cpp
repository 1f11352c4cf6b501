#include <cstdlib>
#include <iostream>

#include "kernels/cuda/cuda_backend.hpp"
#include "tests/support/backends.hpp"

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  constexpr int kSkipped = 77;
  const std::vector<std::string> devices = giveortake::testing::devices_under_test();
  if (devices.empty()) {
    std::cout << "Skipped, as there is no device to test: " << giveortake::survey_gpus().obstacle << '\n';
    return kSkipped;
  }
  std::cout << "Devices under test:";
  for (const std::string& device : devices) std::cout << ' ' << device;
  std::cout << '\n';
  return Catch::Session().run(argc, argv) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

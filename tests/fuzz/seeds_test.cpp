#include <filesystem>
#include <fstream>
#include <iterator>

#include "tests/fuzz/targets.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;

TEST_CASE("Each fuzzing seed, cut off anywhere, is read or refused", "[scenarios]") {
  using Target = std::pair<std::string, void (*)(const std::string&)>;
  for (const Target& target :
       {Target{"numbers", fuzz::numbers}, Target{"units", fuzz::units}, Target{"formulas", fuzz::formulas},
        Target{"scenarios", fuzz::scenarios}, Target{"tables", fuzz::tables}, Target{"logs", fuzz::logs}}) {
    for (const auto& seed : std::filesystem::directory_iterator("tests/fuzz/seeds/" + target.first)) {
      std::ifstream file(seed.path(), std::ios::binary);
      for (std::string bytes(std::istreambuf_iterator<char>(file), {}); !bytes.empty(); bytes.pop_back()) {
        CAPTURE(target.first, bytes);
        CHECK_NOTHROW(target.second(bytes));
      }
    }
  }
}

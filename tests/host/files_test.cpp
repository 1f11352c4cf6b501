#include <sys/stat.h>
#include <unistd.h>

#include "base/scratch_file.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
namespace fs = std::filesystem;

TEST_CASE("only its owner can read a scratch file, while a result follows the umask", "[host]") {
  const mode_t umask_before = umask(022);
  ScratchFile scratch(0);
  scratch.append("a row");
  const fs::path result = fs::path(ScratchFile::folder()) / ("giveortake-test-" + std::to_string(getpid()));
  OutputFile(result, {}).write("an answer");
  umask(umask_before);

  std::vector<fs::perms> of_scratch;  // it has no name, so it is found among our open files
  for (const fs::directory_entry& open : fs::directory_iterator("/proc/self/fd")) {
    if (fs::read_symlink(open).filename().string().starts_with(".giveortake-"))
      of_scratch.push_back(fs::status(open).permissions());
  }
  CHECK(of_scratch == std::vector{fs::perms{0600}});
  CHECK(fs::status(result).permissions() == fs::perms{0644});
  fs::remove(result);
}

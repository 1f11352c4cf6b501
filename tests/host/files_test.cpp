#include <sys/stat.h>
#include <unistd.h>

#include "base/memory_room.hpp"
#include "base/scratch_file.hpp"
#include "tests/support/backends.hpp"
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

TEST_CASE("The memory that is left is the least that any cgroup above allows", "[host]") {
  const testing::Scratch scratch;
  const fs::path root = fs::path(scratch.write("root", "")).parent_path();
  const auto put = [&](const fs::path& name, const std::string& text) {
    fs::create_directories((root / name).parent_path());
    (void)scratch.write(name, text);
  };
  put("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  CHECK(memory_room(root).bytes == 8000 * 1024);

  put("proc/self/cgroup", "0::/job/step\n");
  put("sys/fs/cgroup/job/step/memory.max", "max\n");
  put("sys/fs/cgroup/job/memory.max", "5000\n");
  put("sys/fs/cgroup/job/memory.current", "3000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon 2300\ninactive_file 500\nactive_file 200\n");
  CHECK(memory_room(root).bytes == 2700);
  CHECK_THAT(refusal([&] { require_room(memory_room(root), 2701, "it", ""); }), mentions("cgroup"));

  put("proc/self/cgroup", "4:memory:/slurm/job\n");
  put("sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "900\n");
  put("sys/fs/cgroup/memory/slurm/job/memory.usage_in_bytes", "100\n");
  CHECK(memory_room(root).bytes == 800);
}

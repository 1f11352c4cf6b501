#pragma once

#include <filesystem>
#include <string>

namespace giveortake {

/// How much more of something this process may take, and what limits it.
struct Room {
  double bytes;
  std::string limit;  // such as "ulimit -v"
};

/// The least that the machine, each cgroup above this process (as Slurm's --mem makes) and ulimit leave. `root`
/// holds proc/ and sys/.
Room memory_room(const std::filesystem::path& root = "/");

/// For files in that folder, which count as memory if it is a tmpfs.
Room folder_room(const std::filesystem::path& folder);

/// Of any one file, by ulimit -f.
Room file_room();

/// Throws InputError, as "`task` needs 2 GB, but...".
void require_room(const Room& room, double bytes, const std::string& task, const std::string& hint);

}  // namespace giveortake

// HDF5 does not check the part of a file that holds its text, and a changed byte there can crash the library. So a
// checksum of every byte follows the file, where readers ignore it. A tool that rewrites the file drops it.
#pragma once

#include <string>
#include <vector>

namespace giveortake {

void seal(std::vector<char>& file);

/// False for a file that has none.
bool has_broken_seal(const std::string& path);

}  // namespace giveortake

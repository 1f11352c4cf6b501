// HDF5 does not check the part of a file that holds its text, and a changed byte there can crash the library. So a
// checksum of every byte follows the file, where readers ignore it. A tool that rewrites the file drops it.
#pragma once

#include "base/output_file.hpp"

namespace giveortake {

void seal(TemporaryFile& file, std::uint64_t size);

/// False for a file that has none.
bool has_broken_seal(const std::string& path);

}  // namespace giveortake

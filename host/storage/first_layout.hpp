// The first release stored only some figures as arrays, and the rest in the JSON of `summary`. Such a file has no
// group `present`. This brings it up to date as it is read.
#pragma once

#include "host/storage/hdf5.hpp"
#include "host/storage/reading.hpp"

namespace giveortake {

/// Throws Altered if an array that the file has disagrees with its summary.
void read_first_layout(hid_t file, const std::string& summary, const Stored& stored);

}  // namespace giveortake

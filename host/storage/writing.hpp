#pragma once

#include "base/output_file.hpp"
#include "host/analyses/answer.hpp"

namespace giveortake {

/// As HDF5, a part at a time, and whole or not at all.
void save(const Answer& answer, const OutputFile& file);

std::string hdf5_bytes(const Answer& answer);

}  // namespace giveortake

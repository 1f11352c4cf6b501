#pragma once

#include "host/results/result.hpp"

namespace giveortake {

inline constexpr std::uint64_t kFormatVersion = 1;

/// The bytes of the HDF5 file.
std::vector<char> to_hdf5(const Result& result);

/// Everything but the kept samples and the draws. Throws InputError if the file is foreign, damaged or newer.
Result read_result(const std::string& path);

}  // namespace giveortake

#pragma once

#include <optional>

#include "scenarios/tables/table.hpp"

namespace giveortake {

/// Whichever of the wanted columns the file has; nothing if it is not HDF5. Throws InputError.
std::optional<FoundColumns> read_hdf5_draws(const std::string& path, std::span<const WantedColumn> wanted);

}  // namespace giveortake

#pragma once

#include "scenarios/tables/draws.hpp"
#include "scenarios/tables/table.hpp"

namespace giveortake {

/// Whichever of the wanted columns are among the arrays, each in its input's unit, and flattened so that a row is
/// one draw of them all. Throws InputError.
FoundColumns match_arrays(Draws given, std::span<const WantedColumn> wanted);

}  // namespace giveortake

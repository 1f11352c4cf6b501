// Whether the evidence and the assumptions agree.
#pragma once

#include "host/engine/executable.hpp"
#include "host/results/result.hpp"

namespace giveortake {

/// For a run that kept none of the samples that it tried. It names statements that keep none together, of which
/// none can be left out.
InputError nothing_kept(const FittedModel& fitted, std::uint64_t tried, const Control& control);

/// For a finished run: warns of each statement that is very surprising, sometimes undefined or about nothing
/// uncertain, and of too few kept samples.
void warn_of_strain(const FittedModel& fitted, const Control& control, Result& result);

}  // namespace giveortake

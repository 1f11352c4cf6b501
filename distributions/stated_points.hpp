#pragma once

#include "distributions/distribution.hpp"

namespace giveortake {

/// A smooth distribution that has these quantiles, given in any order. On the scale that from_interval() would
/// take, its value is a rising cubic spline of the normal score, and a straight line beyond the outer points, so
/// two points give a normal there. Bounds that some value reaches do not set the scale. Throws InputError.
Distribution through_points(std::span<const double> levels, std::span<const double> values, Range bounds);

}  // namespace giveortake

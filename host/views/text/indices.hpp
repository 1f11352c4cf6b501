#pragma once

#include "host/results/result.hpp"

namespace giveortake {

/// "Driven by price (62%) and multiplier (38%)." Empty if the output has no indices.
std::string render_drivers(const OutputResult& output);

/// What those shares mean; and every index with its interval, if they were asked for or are few.
std::string render_indices(const Result& result);

}  // namespace giveortake

#pragma once

#include "host/results/result.hpp"

namespace giveortake {

/// "x 62%, y 38%". Empty if the output has no indices, or none that can be told from zero.
std::string main_drivers(const Result& result, const OutputResult& output);
inline constexpr const char* kNoDriver = "No driver can be told from zero.";

/// What those shares mean; and every index with its interval, if they were asked for or are few.
std::string render_indices(const Result& result);

}  // namespace giveortake

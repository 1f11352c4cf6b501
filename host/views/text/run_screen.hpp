#pragma once

#include "host/results/result.hpp"

namespace giveortake {

/// The answer as `run` and `show` print it. Warnings are not included.
std::string render_result(const Result& result);

/// The line that says what was changed; empty if nothing was.
std::string describe_what_if(const Result& result);
std::string describe_what_if(const std::vector<std::string>& changed);

/// For an output with a headline.
std::string where_headline_falls(const Result& result, const OutputResult& output);

/// A paragraph for a paper's methods section.
std::string render_methods(const Result& result);

}  // namespace giveortake

#pragma once

#include "host/results/result.hpp"
#include "host/views/text/page.hpp"

namespace giveortake {

/// A run's figures and assumptions, with their sources.
std::string render_markdown(const Result& result);

/// The used inputs, each with its basis and source.
void add_sources(const Named<InputResult>& inputs, Page& page);

// Cells.
std::string figure(const OutputResult& output);
std::string exact_or(const std::string& unit, double value, const char* otherwise);
std::string described(const ScopeResult& scope);

}  // namespace giveortake

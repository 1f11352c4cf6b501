#pragma once

#include "host/results/result.hpp"
#include "host/views/text/page.hpp"

namespace giveortake {

/// A run's figures and assumptions, with their sources.
std::string render_markdown(const Result& result);

/// For a result that has a comparison.
std::string render_comparison(const Result& result, Page::Form form);
/// Its tables alone.
void add_comparison(const Result& result, Page& page);

/// The used inputs, each with its basis and source.
void add_sources(const Named<InputResult>& inputs, Page& page);

}  // namespace giveortake

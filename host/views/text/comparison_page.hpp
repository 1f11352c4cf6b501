#pragma once

#include "host/results/result.hpp"
#include "host/views/text/page.hpp"

namespace giveortake {

/// For a result that has a comparison.
std::string render_comparison(const Result& result, Page::Form form);

/// Its tables alone.
void add_comparison(const Result& result, Page& page);

}  // namespace giveortake

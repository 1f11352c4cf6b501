#pragma once

#include "host/results/robustness.hpp"
#include "host/views/text/page.hpp"

namespace giveortake {

/// Warnings are not included.
std::string render_robustness(const Robustness& robustness, Page::Form form);

}  // namespace giveortake

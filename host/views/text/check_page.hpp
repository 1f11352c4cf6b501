#pragma once

#include <span>

#include "host/results/check.hpp"
#include "host/views/text/page.hpp"

namespace giveortake {

void add_questions(std::span<const Question> questions, const std::string& unit, Page& page);

/// Warnings are not included.
std::string render_check(const Check& check, Page::Form form);

}  // namespace giveortake

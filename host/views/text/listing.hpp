#pragma once

#include <string>
#include <vector>

#include "scenarios/layers/catalogue.hpp"

namespace giveortake {

/// What `list WORD` found, in groups. An entry that WORD names, or a few that it finds, show their evidence too.
std::string render_listing(const std::vector<CatalogueEntry>& entries, const std::string& word);

}  // namespace giveortake

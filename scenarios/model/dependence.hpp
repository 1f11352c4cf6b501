#pragma once

#include "scenarios/model/model.hpp"

namespace giveortake {

/// Checks the correlations and groups, and fills in the model's sources and groups. An input that is correlated
/// with a used one becomes used.
void find_sources(Model& model);

}  // namespace giveortake

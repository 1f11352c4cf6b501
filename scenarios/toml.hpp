#pragma once

#include "scenarios/scenario.hpp"

namespace giveortake {

/// One file, with its keys and types checked. Throws InputError.
Scenario read_toml(std::string_view text, const std::string& origin);

/// A resolved scenario as TOML that needs no other file.
std::string write_toml(const Scenario& scenario);

}  // namespace giveortake

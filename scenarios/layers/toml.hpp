#pragma once

#include "scenarios/model/scenario.hpp"

namespace giveortake {

/// Throws InputError for what would cost toml++ gigabytes or, with keys nested by dots, overflow its stack.
void require_parsable_size(std::string_view text, const std::string& origin);

/// One file, with its keys and types checked. Throws InputError.
Scenario read_toml(std::string_view text, const std::string& origin);

/// A resolved scenario as TOML that needs no other file.
std::string write_toml(const Scenario& scenario);

}  // namespace giveortake

#pragma once

#include "scenarios/model/scenario.hpp"

namespace giveortake {

/// Throws InputError for what would cost toml++ gigabytes or, with keys nested by dots, overflow its stack.
void require_parsable_size(std::string_view text, const std::string& origin);

/// One file, with its keys and types checked. Throws InputError.
Scenario read_toml(std::string_view text, const std::string& origin);

/// For a scenario with no parts or values by year. One that is resolved needs no other file.
std::string write_toml(const Scenario& scenario);

/// In quotes, as TOML and YAML both read it. Control characters are escaped, those of the C1 range and of direction
/// too, so that the text is safe on a terminal.
std::string string_literal(std::string_view text);

}  // namespace giveortake

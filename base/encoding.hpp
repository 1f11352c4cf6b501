// Bytes as characters. Converting them is iconv's job, and validating them Boost.Locale's.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace giveortake {

/// A file's bytes as UTF-8, from UTF-8 or UTF-16 with or without a byte-order mark, or else Windows-1252.
std::string decoded(std::string bytes);

/// Calls `use(code point, its bytes)` for each character. A malformed byte counts as U+FFFD.
void for_each_character(std::string_view text, const std::function<void(char32_t, std::string_view)>& use);

/// With U+FFFD for malformed bytes and for NUL, which other programs' readers would choke on.
std::string well_formed(std::string_view text);

/// Control characters, and those that reverse the direction of what follows.
bool is_terminal_command(char32_t character);

/// Users' text on one line, with nothing in it that a terminal would obey or that XML forbids.
std::string printable(std::string_view text);

}  // namespace giveortake

#pragma once

#include <string>

namespace giveortake {

/// As "pdf", or as "png" at three times its size. It is drawn by librsvg's rsvg-convert. Throws InputError if that
/// is not installed.
std::string converted_svg(const std::string& svg, const std::string& format);

}  // namespace giveortake

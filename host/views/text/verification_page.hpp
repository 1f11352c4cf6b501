#pragma once

#include "host/results/verification.hpp"

namespace giveortake {

std::string render_verification(const Verification& verification);

}  // namespace giveortake

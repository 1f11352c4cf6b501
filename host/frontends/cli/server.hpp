#pragma once

#include <functional>
#include <string>

#include "host/frontends/workshop/workshop.hpp"

namespace giveortake::cli {

/// Serves the workshop on 127.0.0.1 until the process ends. Port 0 picks a free one; `announce` gets the address.
void serve(Workshop& workshop, int port, const std::function<void(const std::string&)>& announce);

}  // namespace giveortake::cli

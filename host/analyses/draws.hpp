#pragma once

#include "host/analyses/request.hpp"

namespace giveortake {

/// The request's columns that are named after the scenario's inputs, in their units; null if it has no draws. The
/// scenario gains any warnings, and the file among those read. Throws InputError.
std::shared_ptr<const Draws> draws_for(const Request& request, Scenario& scenario);

}  // namespace giveortake

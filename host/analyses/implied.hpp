#pragma once

#include "host/analyses/claim.hpp"

namespace giveortake {

/// For each input in the formula of the claim's output, the values within its bounds that give the claim.
Named<Implied> implied_values(const Model& model, const Claim& claim);

}  // namespace giveortake

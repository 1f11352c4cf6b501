#pragma once

#include <span>

#include "host/engine/pick_freeze.hpp"

namespace giveortake {

/// What gets a Shapley effect: each uncertain input, except that the columns of the draws go together.
using Player = Member;
std::vector<Player> players_of(const Model& model);

/// Up to this many players every subset is evaluated; beyond, random orders are.
inline constexpr std::size_t kMostPlayersEnumerated = 8;

void estimate_shapley_effects(const FittedModel& fitted, std::span<const Target> targets, const Sampling& sampling,
                              const Control& control, std::span<Sensitivity> results);

}  // namespace giveortake

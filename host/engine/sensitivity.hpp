#pragma once

#include <span>

#include "host/engine/evidence/given_data.hpp"
#include "host/engine/pilot.hpp"
#include "host/results/result.hpp"

namespace giveortake {

/// The work of pairs and of Shapley effects grows with the square of the number of uncertain inputs.
inline constexpr std::size_t kMostInputsForInteractions = 128;

/// What was asked for, or else the default for this model. Throws InputError if it is beyond a limit.
IndexKinds choose_index_kinds(const Model& model, const Options& options, std::vector<std::string>& warnings);

/// Roughly how many samples of propagation the indices are worth.
double sensitivity_work(const Model& model, const Options& options, IndexKinds kinds);

/// Gives each output its indices, or the reason why it has none. Its distribution must be known by now.
void analyse_sensitivity(const FittedModel& fitted, std::span<const OutputPlan> plans, IndexKinds kinds,
                         const Control& control, Result& result);

/// The same under evidence, from some of the kept samples.
void analyse_kept_samples(const FittedModel& fitted, IndexKinds kinds, const GivenData& data,
                          const Control& control, Result& result);

}  // namespace giveortake

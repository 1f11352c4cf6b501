// What a run's samples cannot show: events too rare for them, and figures that fall between them.
#pragma once

#include <functional>

#include "host/engine/tallied_output.hpp"
#include "host/results/result.hpp"
#include "scenarios/model/model.hpp"

namespace giveortake {

/// For an output that has been summarised. Marks it if it is constant only in these samples, and its headline if
/// that falls in a gap, and warns of an event that was never drawn.
void look_for_blind_spots(const Model& model, std::size_t output, const TalliedOutput& tallied, Result& result);

/// Warns if the variance that the indices share out is well short of what the run's own samples showed. `variance`
/// is on the indices' scale.
void warn_of_missed_variance(const std::string& name, const OutputResult& output, Index variance, bool is_log,
                             Result& result);

/// Whether there is much on each side of `x`, but next to nothing near it. `count` is how many values the
/// distribution is known from.
bool lies_in_gap(double x, double count, const std::function<double(double)>& share_below,
                 const std::function<double(double)>& quantile);

}  // namespace giveortake

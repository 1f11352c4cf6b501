#include "host/engine/precision/guard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/engine/precision/examination.hpp"

namespace giveortake {
namespace {

/// No index is held to less than this, which is also what `verify` allows one in double.
constexpr double kLeastIndexDrift = 1e-9;

bool is_settled(const Index& index, bool from_products, const SingleGuard::Bounds& bounds, double base_samples) {
  if (index.high == index.low) return true;  // exact, by the shape of the formula
  constexpr double kErrorsAcross = 4.08;     // a 95% interval, with 31 degrees of freedom
  const double size = std::abs(index.value * (1 - index.value));
  // Noise in a squared difference adds to it; in a product with an independent factor, it only scatters.
  const double scatter = 3 * bounds.noise / std::sqrt(base_samples);
  const double drift =
      bounds.index * size + (from_products ? scatter : bounds.noise * bounds.noise + 2 * scatter * std::sqrt(size));
  return drift <= std::max(kLeastIndexDrift, kAllowedDrift * (index.high - index.low) / kErrorsAcross);
}

}  // namespace

SingleGuard::SingleGuard(const FittedModel& fitted, std::span<const OutputPlan> plans, PlannedCounts counts,
                         const Control& control)
    : model_(fitted.model) {
  try {
    bounds_ = examine(fitted, plans, counts, control);
  } catch (const InputError& objection) {
    objection_ = objection;
  }
}

std::optional<InputError> SingleGuard::objection_to(const Result& result) const {
  const Objections objections(model_, {});
  for (std::size_t number = 0; number < result.outputs.size(); ++number) {
    const auto linear = bounds_.find({number, false});
    if (linear == bounds_.end()) continue;  // a constant, which is never rounded, or a figure that was given
    const OutputResult& output = result.outputs.at(number).second;
    const auto refuse = [&](const std::string& fault) {
      return Objections::refuse(objections.output(number), fault);
    };
    if (output.invalid > 0)
      return refuse(fmt::format(
          "was not finite in {} of the samples, and only double can tell overflow from a formula that is undefined",
          output.invalid));
    if (linear->second.mean > kAllowedDrift * output.mean_error)
      return refuse("has a mean so well sampled that rounding could move it by a tenth of its Monte Carlo error");
    // Indices from kept samples are summed in double, and move no more than the variance does.
    if (result.analyses.empty() || output.constant || result.evidence) continue;

    const auto bounds =
        output.sensitivity ? bounds_.find({number, output.sensitivity->scale == "log"}) : bounds_.end();
    if (bounds == bounds_.end()) return refuse("has indices that only double can settle");
    std::optional<std::string> unsettled;
    const auto look_at = [&](const auto& indices, bool from_products) {
      for (const auto& [key, index] : indices) {
        if (!unsettled &&
            !is_settled(index, from_products, bounds->second, static_cast<double>(result.sensitivity_samples)))
          unsettled = key_text(key);
      }
    };
    look_at(output.sensitivity->first, true);
    look_at(output.sensitivity->total, false);
    look_at(output.sensitivity->second, true);
    look_at(output.sensitivity->shapley, false);
    if (unsettled) {
      return refuse(
          fmt::format("has an index for '{}' that rounding could move by a tenth of its Monte Carlo error "
                      "(--sensitivity none leaves indices out)",
                      *unsettled));
    }
  }
  return std::nullopt;
}

}  // namespace giveortake

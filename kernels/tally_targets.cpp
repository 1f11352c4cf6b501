#include "kernels/tally_targets.hpp"

#include <limits>
#include <stdexcept>

#include "distributions/float_curves.hpp"

namespace giveortake {
namespace {

constexpr std::uint32_t kDroppedBits = kMantissaBits<double> - kMantissaBits<float>;

bool is_float(double x) { return static_cast<float>(x) == x; }

template <class Real>
BitBinsOf<Real> bins_in(const BitBins& bins) {
  if constexpr (kIsSingle<Real>) {
    const auto first = static_cast<float>(from_bits(static_cast<std::uint64_t>(bins.first)));
    return {static_cast<float>(bins.origin), static_cast<std::int32_t>(to_bits(first)), bins.shift - kDroppedBits};
  } else {
    return bins;
  }
}

}  // namespace

bool suits_floats(const TallyPlan& plan) {
  const auto [centre, scale] = plan.centring;
  if (!is_float(centre) || !is_float(scale) || !is_float(centre * scale)) return false;
  if (!plan.edges.empty()) return true;
  const BitBins& bins = plan.bit_bins;
  const auto start = [&](std::uint32_t bin) { return from_bits(static_cast<std::uint64_t>(bins.start(bin))); };
  return bins.shift >= kDroppedBits && is_float(bins.origin) && start(0) >= std::numeric_limits<float>::min() &&
         start(BitBins::kCount) <= std::numeric_limits<float>::max();
}

template <class Real>
TallyTargets<Real>::TallyTargets(const Program& program) {
  for (const auto& [plan, place, constant] : program.tallies) {
    TallyTarget<Real>& target = targets_.emplace_back(TallyTarget<Real>{place});
    if (constant) continue;
    if (kIsSingle<Real> && !suits_floats(plan)) throw std::logic_error("these bins need double precision");
    target.centring = {static_cast<Real>(plan.centring.centre), static_cast<Real>(plan.centring.scale)};
    if (plan.edges.empty()) {
      target.bit_bins = bins_in<Real>(plan.bit_bins);
      continue;
    }
    // A float is at least an edge exactly when it is at least that edge rounded up.
    std::vector<Real>& edges = edges_.emplace_back();
    for (const double edge : plan.edges)
      edges.push_back(kIsSingle<Real> ? float_at_least(edge) : static_cast<Real>(edge));
    target.edges = edges.data();
  }
}

template class TallyTargets<double>;
template class TallyTargets<float>;

}  // namespace giveortake

#include "host/results/bins.hpp"

#include <cmath>
#include <numeric>

#include "base/invariant.hpp"

namespace giveortake {

void Bins::add(Range span, double count) {
  low.push_back(span.low);
  high.push_back(span.high);
  counts.push_back(count);
}

BinnedDistribution::BinnedDistribution(Bins bins) : bins_(std::move(bins)), before_(size() + 1) {
  if (bins_.low.size() != size() || bins_.high.size() != size()) throw std::out_of_range("the bins are not whole");
  std::partial_sum(bins_.counts.begin(), bins_.counts.end(), before_.begin() + 1);
}

/// A share x + skew x (x - 1) of a bin's samples lies in the first share x of its width. The density's slope across
/// it is the gentler of those to its two neighbours, and flat if they disagree.
double BinnedDistribution::skew_of(std::size_t bin) const {
  if (bin == 0 || bin + 1 == size()) return 0;
  const auto middle = [&](std::size_t i) { return std::midpoint(bins_.low[i], bins_.high[i]); };
  const auto rise_to = [&](std::size_t other) {
    const double relative_density =
        bins_.counts[other] / bins_.counts[bin] * (half_width(span(bin)) / half_width(span(other)));
    return (relative_density - 1) * (half_width(span(bin)) / half_width({middle(bin), middle(other)}));
  };
  const double left = rise_to(bin - 1);
  const double right = rise_to(bin + 1);
  if (!(left * right > 0 && std::isfinite(left * right))) return 0;
  return std::clamp((std::abs(left) < std::abs(right) ? left : right) / 2, -1.0, 1.0);
}

std::size_t BinnedDistribution::bin_at(double level) const {
  return std::lower_bound(before_.begin() + 1, before_.end() - 1, level * before_.back()) - (before_.begin() + 1);
}

double BinnedDistribution::quantile(double level) const {
  if (size() == 0) return kNaN;
  invariant(level >= 0 && level <= 1, "a level is a probability");
  const std::size_t bin = bin_at(level);
  const double share = std::clamp((level * before_.back() - before_[bin]) / bins_.counts[bin], 0.0, 1.0);
  if (share == 0) return bins_.low[bin];
  const double skew = skew_of(bin);
  const double x = 2 * share / (1 - skew + std::sqrt(std::pow(1 - skew, 2) + 4 * skew * share));
  return std::lerp(bins_.low[bin], bins_.high[bin], std::min(x, 1.0));
}

double BinnedDistribution::share_below(double x) const {
  if (size() == 0) return kNaN;
  const auto bin = static_cast<std::size_t>(std::ranges::lower_bound(bins_.high, x) - bins_.high.begin());
  if (bin == size()) return 1;
  const double part = x <= bins_.low[bin] ? 0 : half_width({bins_.low[bin], x}) / half_width(span(bin));
  return (before_[bin] + bins_.counts[bin] * (part + skew_of(bin) * part * (part - 1))) / before_.back();
}

double BinnedDistribution::share_above(double x) const { return 1 - share_below(std::nextafter(x, kInfinity)); }

}  // namespace giveortake

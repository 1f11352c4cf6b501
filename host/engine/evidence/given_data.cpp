#include "host/engine/evidence/given_data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace giveortake {
namespace {

/// Of the groupings, as many are held for the next output as have this many samples between them.
constexpr std::size_t kMostSamplesHeld = 1 << 24;

/// With a mean of 0 and a variance of 1.
std::vector<double> standardised(std::vector<double> values, bool log) {
  const auto count = static_cast<double>(values.size());
  if (log) std::ranges::transform(values, values.begin(), [](double y) { return std::log(y); });
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double reach = 0;  // so that no square overflows
  for (double& y : values) reach = std::max(reach, std::abs(y -= mean));
  double squares = 0;
  for (double& y : values) y /= reach, squares += y * y;
  const double deviation = std::sqrt(squares / (count - 1));
  for (double& y : values) y /= deviation;
  return values;
}

}  // namespace

/// Smaller groups leave less of a trend within them, and larger ones give a steadier estimate.
const GivenDataIndices::Grouping& GivenDataIndices::grouping_by(std::size_t input) {
  if (const auto found = groupings_.find(input); found != groupings_.end()) return found->second;
  if (groupings_.size() * samples_.rows() >= kMostSamplesHeld) groupings_.erase(std::prev(groupings_.end()));
  const auto count = static_cast<std::uint32_t>(samples_.rows());
  std::vector<std::pair<double, std::uint32_t>> sorted;
  for (const double x : samples_[model_.inputs[input].name()]) sorted.emplace_back(x, sorted.size());
  std::ranges::sort(sorted);

  Grouping& grouping = groupings_[input];
  for (const auto& [x, sample] : sorted) grouping.order.push_back(sample);
  const auto size = std::max(2U, static_cast<std::uint32_t>(std::sqrt(count) / 8));
  for (std::uint32_t end = 0; end < count; grouping.ends.push_back(end)) {
    // A group runs on to the last of the ties that it starts among, and stops before any long run of others.
    const std::uint32_t start = end;
    const auto is_tied = [&](std::uint32_t a, std::uint32_t b) {
      return b < count && sorted[a].first == sorted[b].first;
    };
    for (end = start + 2;
         is_tied(start, end) || (end < start + size && !is_tied(start, start + 1) && !is_tied(end, end + size));
         ++end) {
    }
    if (end + 2 > count) end = count;
  }
  return grouping;
}

/// One less the variance within the groups. Its error comes from each sample's influence on that.
Index GivenDataIndices::share_explained(std::span<const double> standardised, const Grouping& grouping) {
  const auto count = static_cast<double>(standardised.size());
  double within = 0;
  double of_within = 0;  // these three are sums of products of a squared residual and a squared value
  double of_both = 0;
  double of_values = 0;
  double twice_counted = 0;
  std::uint32_t start = 0;
  for (const std::uint32_t end : grouping.ends) {
    const auto members = std::span(grouping.order).subspan(start, end - start);
    const auto size = static_cast<double>(end - std::exchange(start, end));
    double mean = 0;
    for (const std::uint32_t sample : members) mean += standardised[sample] / size;
    double own = 0;
    for (const std::uint32_t sample : members) {
      const double y = standardised[sample];
      const double residual = (y - mean) * (y - mean) * size / (size - 1);
      own += residual;
      of_within += residual * residual;
      of_both += residual * y * y;
      of_values += y * y * y * y;
    }
    within += own;
    twice_counted += 2 * (own / size) * (own / size);
  }
  const double left = within / count;
  const double influence = std::max(of_within - 2 * left * of_both + left * left * of_values, 0.0);
  // Each pair in a group is in the influence of both its members.
  const double reach = 1.959964 * std::sqrt(std::max(influence - twice_counted, influence / 2)) / count;
  return {1 - left, 1 - left - reach, 1 - left + reach};
}

Sensitivity GivenDataIndices::of(std::size_t output, bool log) {
  const NodeId node = model_.outputs[output].node;
  const std::vector<double> y = standardised(samples_[model_.outputs[output].name()], log);
  const std::vector<bool> behind = model_.inputs_behind({&node, 1});
  const auto is_behind = [&](std::size_t input) { return behind[input]; };
  const bool is_informed = model_.is_informed(node);
  Sensitivity found{.scale = log ? "log" : "linear", .method = Sensitivity::kGivenData};
  for (const Source& source : model_.sources) {
    const bool may_tell =
        std::ranges::any_of(source.inputs, is_behind) || (is_informed && model_.inputs[source.inputs[0]].informed);
    for (const Member& member : source.members)
      found.first.emplace_back(member.name,
                               may_tell ? share_explained(y, grouping_by(member.inputs[0])) : Index::zero());
  }
  return found;
}

}  // namespace giveortake

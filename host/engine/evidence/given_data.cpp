#include "host/engine/evidence/given_data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "distributions/shapes.hpp"
#include "host/engine/executable.hpp"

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

/// The variance of a few samples, as half the mean squared difference of the pairs that are in different batches.
/// Sobol points of one batch avoid each other, so their differences would be too large.
class CrossBatchVariance {
 public:
  /// `deviation` is from the mean of them all.
  void add(std::size_t batch, double deviation) {
    Sums& own = batches_[batch];
    left_out_ += (own.count * deviation - 2 * own.sum) * deviation + own.squares;
    pairs_left_out_ += own.count;
    own = {own.count + 1, own.sum + deviation, own.squares + deviation * deviation};
    squares_ += deviation * deviation;
    ++count_;
  }

  [[nodiscard]] double squares() const { return squares_; }
  [[nodiscard]] double variance() const {
    const double pairs = count_ * (count_ - 1) / 2 - pairs_left_out_;
    return pairs > 0 ? (count_ * squares_ - left_out_) / pairs / 2 : squares_ / (count_ - 1);
  }

 private:
  struct Sums {
    double count = 0;
    double sum = 0;
    double squares = 0;
  };
  std::array<Sums, kReplicates> batches_;
  double count_ = 0;
  double squares_ = 0;
  double left_out_ = 0;  // the squared differences within batches
  double pairs_left_out_ = 0;
};

}  // namespace

GivenDataIndices::GivenDataIndices(const Model& model, const GivenData& data)
    : model_(model), samples_(data.samples) {
  for (const double number : data.numbers) batches_.push_back(static_cast<std::uint64_t>(number) % kReplicates);
}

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

/// One less the variance within the groups. Its error comes from the spread of the batches' influence on that.
Index GivenDataIndices::share_explained(std::span<const double> standardised, const Grouping& grouping) const {
  const auto count = static_cast<double>(standardised.size());
  std::array<double, kReplicates> residuals{};  // these two are sums of squares, for each batch
  std::array<double, kReplicates> values{};
  double of_pairs = 0;  // the variance that comes from which samples happen to share a group
  std::uint32_t start = 0;
  for (const std::uint32_t end : grouping.ends) {
    const auto members = std::span(grouping.order).subspan(start, end - start);
    const auto size = static_cast<double>(end - std::exchange(start, end));
    double sum = 0;
    for (const std::uint32_t sample : members) sum += standardised[sample];
    const double mean = sum / size;
    CrossBatchVariance within;
    for (const std::uint32_t sample : members) within.add(batches_[sample], standardised[sample] - mean);
    const double scale = within.squares() > 0 ? size * within.variance() / within.squares() : 0;
    for (const std::uint32_t sample : members) {
      const double y = standardised[sample];
      residuals[batches_[sample]] += (y - mean) * (y - mean) * scale;
      values[batches_[sample]] += y * y;
    }
    // It is 2 v^2 size / (size - 1) for a variance v, whose estimate squared is too large by (size + 1) / (size -
    // 1).
    of_pairs += 2 * std::pow(within.variance(), 2) * size / (size + 1);
  }
  const double left = std::accumulate(residuals.begin(), residuals.end(), 0.0) / count;
  double spread = 0;
  for (std::size_t batch = 0; batch < kReplicates; ++batch)
    spread += std::pow(residuals[batch] - left * values[batch], 2) * kReplicates / (kReplicates - 1);
  // The spread has 2 * left times that part, where the estimate has it once.
  const double variance = std::max(spread - (2 * left - 1) * of_pairs, spread / 2);
  const double reach = shapes::student_critical_value(0.95, kReplicates - 1) * std::sqrt(variance) / count;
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

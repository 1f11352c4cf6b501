#include "host/views/wording/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/results/result.hpp"
#include "host/views/wording/format.hpp"

namespace giveortake {
namespace {

constexpr double kRarestPercentage = 0.001;  // anything rarer reads better as "1 in 5,000"

}  // namespace

std::string with_interval(const std::string& unit, double median, Ends interval) {
  if (std::isnan(median)) return "undefined";
  const Amounts amounts(unit, median);
  if (interval.high - interval.low <= 1e-14 * std::abs(median)) return amounts.exact(median);
  const int digits = Amounts::digits_for(interval.low, interval.high);
  return amounts(median, digits) + " (" + amounts.range(interval.low, interval.high, digits) + ")";
}

std::string chance_of(const OutputResult& output, std::uint64_t samples) {
  if (!output.may_vary) return percentage(output.mean);
  // The rule of three, rounded up so that it stays a bound.
  const double unseen = 3 / static_cast<double>(samples - output.invalid);
  const double digit = std::pow(10.0, std::floor(std::log10(unseen)));
  const double bound = std::min(std::ceil(unseen / digit - 1e-9) * digit, 1.0);
  return output.mean == 0 ? "under " + percentage(bound) : "over " + percentage(1 - bound);
}

std::string figure(const OutputResult& output, std::uint64_t samples) {
  if (output.yes_or_no && !std::isnan(output.mean)) return chance_of(output, samples) + " chance";
  return with_interval(output.unit, output.median(), output.interval);
}

std::string figure_before(const OutputResult& output) {
  const Prior& prior = output.prior.value();
  if (!prior.informed) return "the same";
  if (!output.yes_or_no || std::isnan(prior.mean)) return with_interval(output.unit, prior.median, prior.interval);
  return (prior.mean == 0 || prior.mean == 1 ? "near " : "") + percentage(prior.mean);
}

std::string assumed_value(const Result& result, const std::string& name, const InputResult& input) {
  constexpr std::size_t kLongest = 44;
  const Amounts amounts(input.unit, input.median);
  if (!input.uncertain) return amounts.exact(input.median);
  const std::string& text = input.value.value_or("");
  if (text.size() > kLongest || std::ranges::count(result.drawn, name) > 0) {
    return amounts.range(input.interval.low, input.interval.high,
                         Amounts::digits_for(input.interval.low, input.interval.high)) +
           fmt::format(" ({:g}% of draws)", 100 * result.interval);
  }
  return input.stated_value();
}

std::string short_share(double share, std::uint64_t samples) {
  const double rarer = std::min(share, 1 - share);
  if (rarer >= kRarestPercentage) return percentage(share);
  const bool is_unseen = rarer * static_cast<double>(samples) < 1;
  if (share > 0.5 && is_unseen) return "all " + grouped(samples);
  return (share > 0.5 ? "all but " : "") +
         (is_unseen ? "fewer than 1 in " + grouped(samples) : "about 1 in " + rounded(1 / rarer, 2));
}

std::string share_of_samples(double share, std::uint64_t samples) {
  return short_share(share, samples) +
         (std::min(share, 1 - share) >= kRarestPercentage ? " of the samples" : " samples");
}

std::string on_atom_or_in_gap(double share_below, double share_at, bool in_gap, std::uint64_t samples) {
  if (in_gap) {
    return fmt::format("falls in a gap: no sample lies near it, or next to none, though {} are lower",
                       share_of_samples(share_below, samples));
  }
  if (!(share_at > 0)) return "";
  return fmt::format("is exactly the value of {}, and {} are lower", share_of_samples(share_at, samples),
                     share_below > 0 ? short_share(share_below, samples) : "none");
}

}  // namespace giveortake

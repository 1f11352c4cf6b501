#include "host/engine/precision/drift.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace giveortake {
namespace {

template <class Term>
double average(std::span<const Twin> samples, Term term) {
  double sum = 0;
  for (const Twin& sample : samples) sum += std::invoke(term, sample);
  return sum / static_cast<double>(samples.size());
}

/// The most that the mean of weight * error can be: three standard errors above what the probes show, and with
/// every maths library at its worst.
template <class Weight>
double bias(std::span<const Twin> samples, Weight weight) {
  const double mean = average(samples, [&](const Twin& y) { return weight(y) * y.error(); });
  const double variance =
      average(samples, [&](const Twin& y) { return std::pow(weight(y) * y.error() - mean, 2); });
  return std::abs(mean) + 3 * std::sqrt(variance / static_cast<double>(samples.size())) +
         average(samples, [&](const Twin& y) { return std::abs(weight(y)) * y.leeway; });
}

double unweighted(const Twin& /*y*/) { return 1; }

/// The distance between the floats near x.
double float_spacing(double x) { return std::ldexp(1, std::max(std::ilogb(x), -126) - kMantissaBits<float>); }

/// The count at which a figure's error, `deviation` over its root, falls to what the drift needs.
double count_for(double deviation, double drift) {
  return drift == 0 ? kInfinity : std::pow(kAllowedDrift * deviation / drift, 2);
}

}  // namespace

Drift& Drift::operator+=(const Drift& other) {
  mean += other.mean;
  variance += other.variance;
  shares.resize(std::max(shares.size(), other.shares.size()));
  for (std::size_t i = 0; i < other.shares.size(); ++i) shares[i] += other.shares[i];
  return *this;
}

ProbedOutput::ProbedOutput(std::vector<Twin> samples, std::vector<double> levels, double bin_origin)
    : samples_(std::move(samples)), levels_(std::move(levels)), bin_origin_(bin_origin) {
  std::ranges::sort(samples_, {}, &Twin::exact);
  const double median = samples_[samples_.size() / 2].exact;
  mean_ = median + average(samples_, [&](const Twin& y) { return y.exact - median; });
  variance_ = average(samples_, [&](const Twin& y) { return std::pow(y.exact - mean_, 2); });
  spread_of_squares_ = std::sqrt(
      average(samples_, [&](const Twin& y) { return std::pow(std::pow(y.exact - mean_, 2) - variance_, 2); }));
}

double ProbedOutput::largest_share() const {
  const double distance = std::max(samples_.back().exact - mean_, mean_ - samples_.front().exact);
  return variance_ == 0 ? 0 : distance * distance / variance_ / static_cast<double>(samples_.size());
}

double ProbedOutput::noise() const {
  const double squares = average(samples_, &Twin::squared_error);
  return squares == 0 ? 0 : std::sqrt(squares / variance_);
}

const Twin* ProbedOutput::inexact_atom() const {
  const auto found = std::ranges::adjacent_find(samples_, [](const Twin& y, const Twin& next) {
    return y.exact == next.exact && y.squared_error() + next.squared_error() > 0;
  });
  return found == samples_.end() ? nullptr : &*found;
}

/// How many floats apart the output's possible values lie. After a cancellation that is many, and rounding to them
/// moves a quantile although it averages to nothing. It shows as ties, which are counted against those expected.
double ProbedOutput::coarseness() const {
  constexpr std::size_t kReach = 16;
  double expected = 0;
  for (std::size_t i = kReach; i + kReach < samples_.size(); ++i) {
    if (samples_[i].exact == samples_[i - 1].exact || samples_[i].exact == samples_[i + 1].exact) continue;
    expected +=
        kReach * float_spacing(samples_[i].exact) / (samples_[i + kReach].exact - samples_[i - kReach].exact);
  }
  std::vector<std::pair<double, double>> values;
  for (const Twin& y : samples_) values.emplace_back(y.single, y.exact);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  double ties = 0;
  for (std::size_t i = 1, run = 0; i < values.size(); ++i) {
    run = values[i].first == values[i - 1].first ? run + 1 : 0;
    ties += static_cast<double>(run);
  }
  return std::max(1.0, (ties + 1) / (expected + 1));
}

double ProbedOutput::share_moved(double level, double coarseness) const {
  const auto count = static_cast<double>(samples_.size());
  const double reach = std::max(8.0, std::min(level, 1 - level) * count / 4);
  const auto first = static_cast<std::size_t>(std::max(level * count - reach, 0.0));
  const auto end = static_cast<std::size_t>(std::min(level * count + reach, count));
  const std::span<const Twin> near = std::span(samples_).subspan(first, end - first);
  const double width = near.back().exact - near.front().exact;
  if (width == 0) return 0;  // an atom, which has to be exact

  const double y = near[near.size() / 2].exact;
  const double spacing = coarseness * float_spacing(y) + (bin_origin_ == 0 ? 0 : float_spacing(y - bin_origin_));
  const double shift = bias(near, unweighted) + spacing / 2 + average(near, &Twin::squared_error) / width;
  return shift / width * static_cast<double>(near.size()) / count;
}

Drift ProbedOutput::from_rounding() const {
  // Centring and adding up in floats. Its roundings mostly cancel, but not where one value comes again and again.
  const bool has_atoms = std::ranges::adjacent_find(samples_, {}, &Twin::exact) != samples_.end();
  const double summing = has_atoms ? 0x1p-21 : 0x1p-26;
  Drift drift{bias(samples_, unweighted) + summing * std::sqrt(variance_),
              2 * bias(samples_, [&](const Twin& y) { return y.exact - mean_; }) +
                  average(samples_, &Twin::squared_error) + summing * variance_};
  const double floats_apart = coarseness();
  for (const double level : levels_) drift.shares.push_back(share_moved(level, floats_apart));
  return drift;
}

Drift ProbedOutput::from_misplacing(double share) const {
  const double range = samples_.back().exact - samples_.front().exact;
  return {share * range, share * range * range, std::vector<double>(levels_.size(), share)};
}

Drift ProbedOutput::from_reweighting(double error) const {
  Drift drift{error * std::sqrt(variance_), error * spread_of_squares_};
  for (const double level : levels_) drift.shares.push_back(error * std::sqrt(level * (1 - level)));
  return drift;
}

double ProbedOutput::safe_samples(const Drift& drift) const {
  double safe =
      std::min(count_for(std::sqrt(variance_), drift.mean), count_for(spread_of_squares_, drift.variance));
  for (std::size_t i = 0; i < drift.shares.size(); ++i)
    safe = std::min(safe, count_for(std::sqrt(levels_[i] * (1 - levels_[i])), drift.shares[i]));
  return safe;
}

/// An index is one variance over another, and each may drift.
double ProbedOutput::index_drift(const Drift& drift) const {
  return drift.variance == 0 ? 0 : 2 * drift.variance / variance_;
}

double ProbedOutput::safe_base_samples(const Drift& drift) const {
  return count_for(spread_of_squares_, 2 * drift.variance);
}

}  // namespace giveortake

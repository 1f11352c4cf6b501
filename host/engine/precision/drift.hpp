#pragma once

#include <vector>

#include "host/engine/precision/twins.hpp"

namespace giveortake {

/// The share of its Monte Carlo error by which single precision may move a figure.
inline constexpr double kAllowedDrift = 0.1;

/// How far something may move each of an output's figures.
struct Drift {
  double mean = 0;
  double variance = 0;
  std::vector<double> shares;  // of the samples below each quantile; empty if none moves

  Drift& operator+=(const Drift& other);
};

/// An output at the ordinary probes: the size of its Monte Carlo errors, and what single precision does to it.
class ProbedOutput {
 public:
  /// Every value must be finite. `bin_origin` is what is subtracted before it is binned.
  ProbedOutput(std::vector<Twin> samples, std::vector<double> levels, double bin_origin);

  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double variance() const { return variance_; }
  /// Of the variance, the share that the most distant probe carries.
  [[nodiscard]] double largest_share() const;
  /// The root mean square of a sample's error, over the deviation.
  [[nodiscard]] double noise() const;
  /// A value with a probability of its own that single precision misses, if there is one.
  [[nodiscard]] const Twin* inexact_atom() const;

  [[nodiscard]] Drift from_rounding() const;
  /// If this share of the samples were anywhere else in the output's range.
  [[nodiscard]] Drift from_misplacing(double share) const;

  /// If each sample's weight were off by this share, as a root mean square.
  [[nodiscard]] Drift from_reweighting(double error) const;

  /// The most independent samples, and base samples for indices, at which the drift is still allowed.
  [[nodiscard]] double safe_samples(const Drift& drift) const;
  [[nodiscard]] double safe_base_samples(const Drift& drift) const;
  /// The share of itself by which an index may move.
  [[nodiscard]] double index_drift(const Drift& drift) const;

 private:
  [[nodiscard]] double coarseness() const;
  [[nodiscard]] double share_moved(double level, double coarseness) const;

  std::vector<Twin> samples_;  // by ascending exact value
  std::vector<double> levels_;
  double bin_origin_;
  double mean_ = 0;
  double variance_ = 0;
  double spread_of_squares_ = 0;  // the deviation of (y - mean)^2
};

}  // namespace giveortake

#pragma once

#include "host/results/statistics.hpp"
#include "kernels/program.hpp"
#include "kernels/tally.hpp"

namespace giveortake {

/// One output's statistics, read from a tally. They describe its finite samples, and are NaN where there are too
/// few. With one replicate, errors assume independent samples; with more, they come from the replicates' spread.
class TalliedOutput {
 public:
  TalliedOutput(const Program& program, const Tally& tally, std::size_t number);

  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] std::uint64_t invalid() const { return invalid_; }
  [[nodiscard]] Range range() const { return range_; }
  /// Whether it spans at most 8 doubles, as a constant that was computed in different ways might.
  [[nodiscard]] bool is_constant() const;

  [[nodiscard]] double mean() const;
  [[nodiscard]] double mean_error() const;
  [[nodiscard]] double sd() const;
  /// The share of the variance that the one most distant sample accounts for.
  [[nodiscard]] double largest_share_of_variance() const;
  /// Of its logarithm: the least that its bins allow.
  [[nodiscard]] double least_log_variance() const;

  [[nodiscard]] double quantile(double level) const { return binned_.quantile(level); }
  [[nodiscard]] double quantile_error(double level) const;
  /// Strictly below.
  [[nodiscard]] double share_below(double x) const { return binned_.share_below(x); }

  [[nodiscard]] Summary summary(double interval) const;
  /// Fills in every statistic of its distribution.
  void summarise(double interval, OutputResult& output) const;

 private:
  struct Replicate {
    const std::uint64_t* counts;
    double count;
    double sum;
  };

  void find_bins(const TallyPlan& plan, const TallyPlace& place, const Tally& tally, Precision precision);
  /// The standard error of the ratio of `totals` to the replicates' counts.
  [[nodiscard]] double spread(const std::vector<double>& totals) const;
  [[nodiscard]] double centred_squares() const;
  /// The samples that are `x` itself, to within the rounding of arithmetic; none, at `x`, if there are none.
  [[nodiscard]] Atom atom_at(double x) const;

  Centring centring_;
  Precision precision_;
  std::vector<Replicate> replicates_;
  BinnedDistribution binned_;
  std::vector<std::uint32_t> bin_numbers_;  // in the tally, of those that hold samples
  Range range_{kNaN, kNaN};
  std::uint64_t invalid_ = 0;
  double count_ = 0;
  double sum_ = 0;  // these two after centring
  double squares_ = 0;
};

}  // namespace giveortake

#pragma once

#include "base/records/schema.hpp"
#include "distributions/distribution.hpp"

namespace giveortake {

/// The bins that hold an output's samples, in ascending order. A value with a chance of its own has one of no
/// width.
struct Bins {
  FIELD(std::vector<double>, low, "where each of the fine bins starts", Along{"fine_bin"});
  FIELD(std::vector<double>, high, "where it ends", Along{"fine_bin"});
  FIELD(std::vector<double>, counts, "the samples in it", Along{"fine_bin"});

  void add(Range span, double count);
};

/// The distribution that those bins describe. With no samples, every answer is NaN.
class BinnedDistribution {
 public:
  explicit BinnedDistribution(Bins bins = {});

  [[nodiscard]] const Bins& bins() const { return bins_; }
  [[nodiscard]] std::size_t size() const { return bins_.counts.size(); }
  [[nodiscard]] Range span(std::size_t bin) const { return {bins_.low[bin], bins_.high[bin]}; }
  /// The samples in earlier bins.
  [[nodiscard]] double before(std::size_t bin) const { return before_[bin]; }
  [[nodiscard]] std::size_t bin_at(double level) const;

  [[nodiscard]] double quantile(double level) const;
  // Both are strict.
  [[nodiscard]] double share_below(double x) const;
  [[nodiscard]] double share_above(double x) const;

 private:
  [[nodiscard]] double skew_of(std::size_t bin) const;

  Bins bins_;
  std::vector<double> before_;  // one more than there are bins, so the last is the count of them all
};

/// Half of it, which cannot overflow.
inline double half_width(Range range) { return range.high / 2 - range.low / 2; }

}  // namespace giveortake

// What is known of one output. A number that is undefined is NaN here and null in JSON.
#pragma once

#include <array>
#include <cmath>

#include "base/records/schema.hpp"
#include "distributions/distribution.hpp"

namespace giveortake {

inline constexpr std::array kQuantileLevels{0.001, 0.01, 0.025, 0.05,  0.1,  0.25, 0.5,
                                            0.75,  0.9,  0.95,  0.975, 0.99, 0.999};

struct Ends {
  double low = kNaN;
  double high = kNaN;

  static void declare(auto& add) {
    add(&Ends::low, "low");
    add(&Ends::high, "high");
  }
};

/// The levels of a central interval, rounded so that those of 0.9 are exactly 0.05 and 0.95.
inline Ends central_levels(double interval) {
  return {std::round((1 - interval) * 5e11) / 1e12, std::round((1 + interval) * 5e11) / 1e12};
}

/// A sensitivity index, unclipped.
struct Index {
  double value = kNaN;
  double low = kNaN;
  double high = kNaN;

  /// Of an input that the output's formula does not use.
  static Index zero() { return {0, 0, 0}; }
  [[nodiscard]] bool could_be_zero() const { return low <= 0 && high >= 0; }

  static void declare(auto& add) {
    add(&Index::value, "value").unnamed();
    add(&Index::low, "low", {}, "lower end of its 95% interval");
    add(&Index::high, "high", {}, "upper end of its 95% interval");
  }
};

struct Sensitivity {
  std::string scale;  // "linear" or "log"
  Named<Index> first;
  Named<Index> total;
  ByPair<Index> second;
  Named<Index> shapley;

  [[nodiscard]] std::vector<Index> every_index() const;

  static void declare(auto& add) {
    using enum Measure;
    add(&Sensitivity::scale, "scale", kLabel, "whether indices are of the output or of its logarithm");
    add(&Sensitivity::first, "first", kNumber, "first-order Sobol index")
        .named("first_order")
        .along("input")
        .always();
    add(&Sensitivity::total, "total", kNumber, "total Sobol index").named("total_order").along("input").always();
    add(&Sensitivity::second, "second", kNumber, "Sobol index of the pair's interaction alone")
        .named("second_order")
        .along("input", "input_2");
    add(&Sensitivity::shapley, "shapley", kNumber, "Shapley effect").named("shapley").along("input");
  }
};

struct Headline {
  double value = kNaN;
  double share_below = kNaN;
  std::string by;

  static void declare(auto& add) {
    using enum Measure;
    add(&Headline::value, "value", kAmount).unnamed();
    add(&Headline::share_below, "share_below", kNumber, "share of samples below the headline").from_bins();
    add(&Headline::by, "by", kLabel);
  }
};

/// The first and last bins reach out to the extremes; the others are evenly spaced on `scale`.
struct Histogram {
  static constexpr std::size_t kBins = 98;

  std::string scale = "linear";
  std::vector<double> edges;
  std::vector<std::uint64_t> counts;

  [[nodiscard]] bool is_whole() const { return counts.size() == kBins && edges.size() == kBins + 1; }

  static void declare(auto& add) {
    using enum Measure;
    add(&Histogram::scale, "scale", kLabel, "scale on which the inner bins are even");
    add(&Histogram::edges, "edges", kAmount, "edges of the bins").along("edge").from_bins();
    add(&Histogram::counts, "counts", kCount, "samples in each bin").along("bin").from_bins();
  }
};

struct OutputResult {
  std::string unit;
  std::string label;
  std::string scope;
  std::string counterpart;
  double mean = kNaN;
  double mean_error = kNaN;
  double sd = kNaN;
  double min = kNaN;
  double max = kNaN;
  std::uint64_t invalid = 0;
  bool constant = false;
  ByLevel<double> quantiles;
  ByLevel<double> quantile_errors;
  Ends interval;
  Ends interval_errors;
  double as_published = kNaN;
  std::optional<Headline> headline;
  std::optional<Sensitivity> sensitivity;
  std::string sensitivity_reason;
  double at_medians = kNaN;
  Named<Ends> tornado;
  Histogram histogram;

  [[nodiscard]] double median() const { return quantiles[0.5]; }

  static void declare(auto& add) {
    using enum Measure;
    using Self = OutputResult;
    add(&Self::unit, "unit", kLabel, "unit of each output");
    add(&Self::label, "label", kLabel, "label of each output");
    add(&Self::scope, "scope", kLabel, "scope of each output");
    add(&Self::counterpart, "counterpart", kLabel, "the same quantity in another scope");
    add(&Self::mean, "mean", kAmount, "mean");
    add(&Self::mean_error, "mean_error", kAmount, "Monte Carlo standard error of the mean");
    add(&Self::sd, "sd", kAmount, "standard deviation");
    add(&Self::min, "min", kAmount, "least sample");
    add(&Self::max, "max", kAmount, "greatest sample");
    add(&Self::invalid, "invalid", kCount, "samples that were not finite");
    add(&Self::constant, "constant", kNote, "whether the samples span at most 8 doubles");
    add(&Self::quantiles, "quantiles", kAmount, "quantiles").along("level").from_bins();
    add(&Self::quantile_errors, "quantile_errors", kAmount, "Monte Carlo standard error of each quantile")
        .along("level")
        .from_bins();
    add(&Self::interval, "interval", kAmount, "central interval").from_bins();
    add(&Self::interval_errors, "interval_errors", kAmount, "Monte Carlo standard error of the interval")
        .from_bins();
    add(&Self::as_published, "as_published", kAmount, "output at the published inputs");
    add(&Self::headline, "headline", {}, "figure in the news").always();
    add(&Self::sensitivity, "sensitivity").always();
    add(&Self::sensitivity_reason, "sensitivity_reason", kNote, "why it has no indices");
    add(&Self::at_medians, "at_medians", kAmount, "output with every input at its median");
    add(&Self::tornado, "tornado", kAmount,
        "output with one input at its 5% (low) or 95% (high) point, the rest at their medians")
        .along("input")
        .always();
    add(&Self::histogram, "histogram");
  }
};

}  // namespace giveortake

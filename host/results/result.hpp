#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "distributions/distribution.hpp"

/// Plain data: everything that a run found. A number that is undefined is NaN here and null in JSON.
namespace giveortake {

/// Values by name, in a meaningful order.
template <class T>
struct Named : std::vector<std::pair<std::string, T>> {
  [[nodiscard]] const T* find(std::string_view name) const {
    const auto found =
        std::find_if(this->begin(), this->end(), [&](const auto& entry) { return entry.first == name; });
    return found == this->end() ? nullptr : &found->second;
  }

  const T& operator[](std::string_view name) const {
    if (const T* value = find(name)) return *value;
    throw std::out_of_range("the result has nothing named '" + std::string(name) + "'");
  }
};

inline constexpr std::array kQuantileLevels{0.001, 0.01, 0.025, 0.05,  0.1,  0.25, 0.5,
                                            0.75,  0.9,  0.95,  0.975, 0.99, 0.999};

/// A sensitivity index, unclipped, with its 95% interval.
struct Index {
  double value = 0;
  double low = 0;
  double high = 0;

  [[nodiscard]] bool could_be_zero() const { return low <= 0 && high >= 0; }
};

struct Sensitivity {
  std::string scale;  // "linear" or "log"
  Named<Index> first;
  Named<Index> total;
  Named<Index> second;  // "a,b"
  Named<Index> shapley;
};

struct Ends {
  double low = kNaN;
  double high = kNaN;
};

/// The levels of a central interval, rounded so that those of 0.9 are exactly 0.05 and 0.95.
inline Ends central_levels(double interval) {
  return {std::round((1 - interval) * 5e11) / 1e12, std::round((1 + interval) * 5e11) / 1e12};
}

struct Headline {
  double value = kNaN;
  double share_below = kNaN;
  std::string by;
};

/// The first and last bins reach out to the extremes; the others are evenly spaced on `scale`.
struct Histogram {
  static constexpr std::size_t kBins = 98;
  std::string scale = "linear";
  std::vector<double> edges = std::vector<double>(kBins + 1, kNaN);
  std::vector<std::uint64_t> counts = std::vector<std::uint64_t>(kBins);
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
  Named<double> quantiles;  // by level, as "0.05"
  Named<double> quantile_errors;
  Ends interval;
  Ends interval_errors;
  double as_published = kNaN;
  std::optional<Headline> headline;
  std::optional<Sensitivity> sensitivity;
  std::string sensitivity_reason;  // why there is none
  double at_medians = kNaN;
  Named<Ends> tornado;  // with one input at its 5% point, and at its 95% point
  Histogram histogram;
};

/// How the `value` of an input that came from the user's draws begins.
inline constexpr std::string_view kDrawnFrom = "draws from ";

struct InputResult {
  std::optional<std::string> value;  // as written
  std::string unit;
  std::string basis;
  std::string source;
  std::string date;
  std::string label;
  std::string about;
  std::string question;
  std::string shared_as;
  bool used = false;
  bool uncertain = false;
  double published = kNaN;
  double median = kNaN;
  Ends interval;
};

struct ScopeResult {
  std::string title;
  std::string leaves_out;
  std::string note;
};

struct Convergence {
  double target = kNaN;
  double achieved = kNaN;
  bool reached = false;
  std::uint64_t cap = 0;
};

/// One output of A over the same of B.
struct Ratio {
  double median = kNaN;
  Ends interval;
  bool constant = false;
  double chance_a_exceeds_b = kNaN;
};

/// A comparison with some inputs at the same percentile in both scenarios.
struct Reading {
  std::vector<std::string> shared;
  Named<Ratio> ratios;
};

/// An input's published values in two scenarios; NaN where one gives none.
struct Difference {
  double a = kNaN;
  double b = kNaN;
  std::string unit;
  std::string label;
};

struct Comparison {
  std::string a;  // the titles
  std::string b;
  std::vector<std::string> outputs;  // that both have
  std::vector<std::string> shared;   // in the result itself
  Named<Reading> readings;
  Named<Difference> differences;
};

struct Result {
  std::string title;
  std::string version;
  std::uint64_t samples = 0;
  std::uint64_t seed = 0;
  std::string sampler;
  std::string precision = "double";  // also of a file that does not say
  std::uint64_t replicates = 1;
  std::string device;
  std::string processor;
  double interval = kNaN;
  std::vector<std::string> analyses;
  std::uint64_t sensitivity_samples = 0;
  bool indices_requested = false;  // by name, as opposed to by default
  std::string scale;
  std::optional<Convergence> tolerance;
  std::vector<std::string> changed;
  std::vector<std::string> warnings;
  Named<ScopeResult> scopes;
  Named<InputResult> inputs;
  Named<double> correlations;      // ranks, by "a,b"
  std::vector<std::string> drawn;  // the inputs that came from the user's draws
  Named<OutputResult> outputs;
  std::string sentence;
  std::optional<Comparison> comparison;

  // Only in the HDF5 file.
  std::string scenario;
  Named<std::vector<double>> kept;
  Named<std::vector<double>> draws;

  /// A scope with no table has its name for a title.
  [[nodiscard]] ScopeResult scope_of(const OutputResult& output) const;
  /// Scopes with a headline come first, so that a figure is met on its own terms before any wider one.
  [[nodiscard]] std::vector<std::string> scopes_in_order() const;
  /// The one to speak of: the first with a headline, else the first that varies.
  [[nodiscard]] std::string leading_output() const;
};

}  // namespace giveortake

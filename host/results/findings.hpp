// Plain data: what `check`, `robustness` and `verify` found.
#pragma once

#include "host/results/result.hpp"

namespace giveortake {

/// The fixed words for where a figure falls. docs/checking-a-headline.md defines them.
namespace verdicts {
inline constexpr const char* kConsistent = "consistent";
inline constexpr const char* kLow = "low";
inline constexpr const char* kHigh = "high";
inline constexpr const char* kOutOfReach = "out of reach";
}  // namespace verdicts

/// Where a claim falls in one output's distribution.
struct Placing {
  std::string output;
  std::string label;
  std::string unit;
  std::string scope;  // its title
  std::string leaves_out;
  double claim = kNaN;
  double share_below = kNaN;  // these two are left unset for an output in which the claim is not ranked
  std::string verdict;
  bool constant = false;
  double median = kNaN;
  Ends interval;
};

/// What one input would have to be, with the others at their published values or else their medians.
struct Implied {
  double value = kNaN;  // of `values`, the one nearest the middle of the input's range
  std::string unit;
  double share_below = kNaN;   // of the input's own distribution
  std::vector<double> values;  // none if it cannot reach the claim
  std::string label;
};

/// What disclosing one input would do to an interval.
struct Question {
  std::string input;
  std::string question;
  std::string measure;  // "ratio" of the interval's ends, or its "width"
  double now = kNaN;
  double pinned = kNaN;
  double shrinkage = kNaN;  // as a share of the width, or of the logarithm of the ratio
};

struct Check : Placing {
  std::string title;
  std::string named;  // the output that the claim named; `output` differs if it matches a counterpart's headline
  std::optional<Headline> headline;  // that it matches
  std::uint64_t samples = 0;
  std::uint64_t seed = 0;
  std::string precision;
  double level = kNaN;  // of the intervals
  Named<Implied> implied;
  std::vector<Placing> other_scopes;
  std::vector<std::string> on_trust;
  std::vector<Question> questions;
  Named<InputResult> inputs;
  std::string sentence;
  std::vector<std::string> changed;
  std::vector<std::string> warnings;
  std::vector<Check> other_headlines;
};

struct Spread {
  Named<double> quantiles;
  Ends interval;
};

/// One output over every variant of the assumptions.
struct Envelope {
  std::string unit;
  Named<Ends> quantiles;  // the least and the greatest at each level
  Ends interval;          // spans every variant's
  Named<Spread> variants;
};

struct Survival {
  std::string output;
  double claim = kNaN;
  std::string verdict;  // under the stated assumptions
  bool survives = true;
  Named<std::string> variants;
};

struct Robustness {
  std::string title;
  std::uint64_t samples = 0;
  std::uint64_t seed = 0;
  std::string precision;
  double level = kNaN;
  std::string focus;  // the output whose variants are shown in full
  Named<Envelope> outputs;
  std::vector<Survival> verdicts;
  std::vector<std::string> changed;
  std::vector<std::string> warnings;
};

struct Verification {
  bool agrees = true;
  /// As a share of the largest of the figure and its output's mean and deviation; absolute for an index.
  double tolerance = 1e-9;
  double largest_difference = 0;
  std::uint64_t figures = 0;
  std::vector<std::string> differences;  // the first few
  std::string stored_on;
  std::string run_on;
};

}  // namespace giveortake

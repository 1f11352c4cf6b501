// What `check` found.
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

  static void declare(auto& add) {
    using enum Measure;
    add(&Placing::output, "output", kLabel);
    add(&Placing::claim, "claim", kAmount);
    add(&Placing::unit, "unit", kLabel);
    add(&Placing::share_below, "share_below", kNumber, "share of samples below the claim");
    add(&Placing::verdict, "verdict", kLabel);
    add(&Placing::label, "label");
    add(&Placing::scope, "scope");
    add(&Placing::leaves_out, "leaves_out");
    add(&Placing::constant, "constant");
    add(&Placing::median, "median", kAmount);
    add(&Placing::interval, "interval", kAmount);
  }
};

/// What one input would have to be, with the others at their published values or else their medians.
struct Implied {
  double value = kNaN;
  std::string unit;
  double share_below = kNaN;
  std::vector<double> values;  // none if it cannot reach the claim
  std::string label;

  static void declare(auto& add) {
    using enum Measure;
    add(&Implied::value, "value", kAmount, "of the values that give the claim, the most central");
    add(&Implied::unit, "unit", kLabel);
    add(&Implied::share_below, "share_below", kNumber, "share of the input's own distribution below it");
    add(&Implied::values, "values", kAmount, "every value that gives the claim").along("root");
    add(&Implied::label, "label");
  }
};

/// What disclosing one input would do to an interval.
struct Question {
  std::string input;
  std::string question;
  std::string measure;
  double now = kNaN;
  double pinned = kNaN;
  double shrinkage = kNaN;

  static void declare(auto& add) {
    using enum Measure;
    add(&Question::input, "input", kLabel);
    add(&Question::question, "question");
    add(&Question::measure, "measure", kLabel, "'ratio' of the interval's ends, or its 'width'");
    add(&Question::now, "now", kNumber, "that measure as things stand");
    add(&Question::pinned, "pinned", kNumber, "that measure with the input at its median");
    add(&Question::shrinkage, "shrinkage", kNumber, "as a share of the width, or of the logarithm of the ratio");
  }
};

/// Of one claim.
struct Judgement : Placing {
  std::string named;
  std::optional<Headline> headline;
  std::uint64_t samples = 0;
  std::string precision;
  Named<Implied> implied;
  std::vector<Placing> other_scopes;
  std::vector<std::string> on_trust;
  std::vector<Question> questions;
  Named<InputResult> inputs;
  std::string sentence;

  static void declare(auto& add) {
    using enum Measure;
    using Self = Judgement;
    Placing::declare(add);
    add(&Self::named, "named", kLabel, "the output that the claim named, if it was judged in a counterpart");
    add(&Self::headline, "headline", {}, "the published figure that it matches");
    add(&Self::samples, "samples", kCount, "samples that were finite").named("finite_samples");
    add(&Self::precision, "precision").named("judged_in_precision");
    add(&Self::implied, "implied").along("assumption");
    add(&Self::other_scopes, "other_scopes").along("other_scope");
    add(&Self::on_trust, "on_trust", kLabel, "reported inputs that are taken on trust").along("trusted_input");
    add(&Self::questions, "questions").along("question");
    add(&Self::inputs, "inputs").named("assumption").along("assumption");
    add(&Self::sentence, "sentence", kNote, "the text fit to print");
  }
};

struct Check : Provenance {
  double level = kNaN;
  std::vector<Judgement> judgements;  // of the claim, or of each headline

  static void declare(auto& add) {
    Provenance::declare(add);
    add(&Check::level, "level", Measure::kNote, "probability within each interval").named("interval_level");
    add(&Check::judgements, "judgements").unnamed().along("judgement");
  }
};

}  // namespace giveortake

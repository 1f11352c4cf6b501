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

/// Where a claim falls in one output's distribution. Where it is not ranked, it has no share and no verdict.
struct Placing {
  FIELD(std::string, output, kLabel);
  FIELD(double, claim, kAmount) = kNaN;
  FIELD(std::string, unit, kLabel);
  FIELD(double, share_below, kNumber, "share of samples below the claim") = kNaN;
  FIELD(std::string, verdict, kLabel);
  FIELD(std::string, label);
  FIELD(std::string, scope);  // its title
  FIELD(std::string, leaves_out);
  FIELD(bool, constant) = false;
  FIELD(double, median, kAmount) = kNaN;
  FIELD(Ends, interval, kAmount);
  FIELD(double, share_at, kNumber, "share of samples that are exactly the claim", kUnverified) = kNaN;
  FIELD(bool, in_gap, kNote, "whether samples lie on both sides of it, but next to none near it") = false;
  FIELD(bool, may_vary, kNote, "whether a constant output may differ in an event that was never drawn") = false;
  FIELD(std::optional<Prior>, prior, kAmount, "without the evidence", kFromBins);
};

/// What one input would have to be, with the others as they were set, else as published, else at their medians.
struct Implied {
  FIELD(double, value, kAmount, "of the values that give the claim, the most central") = kNaN;
  FIELD(std::string, unit, kLabel);
  FIELD(double, share_below, kNumber, "share of the input's own distribution below it") = kNaN;
  FIELD(std::vector<double>, values, kAmount, "every value that gives the claim", Along{"root"});
  FIELD(std::string, label);
  FIELD(double, share_at, kNumber, "chance that the input is exactly that", kUnverified) = kNaN;
  FIELD(bool, in_gap, kNote, "whether it falls in a gap of the input's distribution") = false;
};

/// What disclosing one input would do to an interval.
struct Question {
  FIELD(std::string, input, kLabel);
  FIELD(std::string, question);
  FIELD(std::string, measure, kLabel, "'ratio' of the interval's ends, or its 'width'");
  FIELD(double, now, kNumber, "that measure as things stand") = kNaN;
  FIELD(double, pinned, kNumber, "that measure with the input at its median") = kNaN;
  FIELD(double, shrinkage, kNumber, "as a share of the width, or of the logarithm of the ratio") = kNaN;
};

/// Of one claim.
struct Judgement : Placing {
  using Base = Placing;
  FIELD(std::string, named, kLabel, "the output that the claim named, if it was judged in a counterpart");
  FIELD(std::optional<Headline>, headline, "the published figure that it matches");
  FIELD(std::uint64_t, samples, kCount, "samples that were finite", StoredAs{"finite_samples"}) = 0;
  FIELD(std::string, precision, StoredAs{"judged_in_precision"});
  FIELD(Named<Implied>, implied, Along{"assumption"});
  FIELD(std::vector<Placing>, other_scopes, Along{"other_scope"});
  FIELD(std::vector<std::string>, on_trust, kLabel, "reported inputs that are taken on trust",
        Along{"trusted_input"});
  FIELD(std::vector<Question>, questions, Along{"question"});
  FIELD(Named<InputResult>, inputs, StoredAs{"assumption"}, Along{"assumption"});
  FIELD(std::string, sentence, kNote, "the text fit to print");
};

struct Check : Provenance {
  using Base = Provenance;
  FIELD(double, level, kNote, "probability within each interval", StoredAs{"interval_level"}) = kNaN;
  FIELD(std::vector<Judgement>, judgements, StoredAs{""}, Along{"judgement"});  // of the claim, or of each headline
};

}  // namespace giveortake

#pragma once

#include "base/records/schema.hpp"

namespace giveortake {

/// What ended the sampling of a run with evidence.
namespace stops {
inline constexpr const char* kSamples = "samples";  // the count that was asked for, or the last row of the draws
inline constexpr const char* kKept = "kept";
inline constexpr const char* kTolerance = "tolerance";
inline constexpr const char* kCap = "cap";
}  // namespace stops

/// What a run was given, and how many of its samples fit that.
struct Evidence {
  /// A run that is given no count stops once it has kept this many.
  static constexpr std::uint64_t kEnough = 100'000;
  /// With fewer, not even ten lie beyond each end of a 90% interval.
  static constexpr std::uint64_t kFewestToQuote = 200;

  FIELD(std::vector<std::string>, statements, kNote, "what was given, as it was written", Along{"statement"});
  FIELD(std::vector<std::string>, as_read, kNote, "the same, as it was understood", Along{"statement"});
  FIELD(std::vector<std::string>, sources, kNote, "where each statement comes from", Along{"statement"});
  FIELD(std::string, in_words, kNote, "all of them, to follow 'given that'");
  FIELD(std::uint64_t, tried, kCount, "samples that were tried") = 0;
  FIELD(std::uint64_t, kept, kCount, "samples that fit the evidence", kFromBins) = 0;
  FIELD(std::string, stopped_by, kNote, "samples, kept, tolerance or cap");
};

}  // namespace giveortake

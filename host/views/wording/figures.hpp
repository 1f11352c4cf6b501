// Medians, intervals and shares of samples, in a few words.
#pragma once

#include "host/results/statistics.hpp"

namespace giveortake {

/// What follows the subject for a figure that many samples equal, or that none is near; otherwise nothing.
std::string on_atom_or_in_gap(double share_below, double share_at, bool in_gap, std::uint64_t samples);

/// "$6.6M ($3.9M to $11M)", or the one figure if the interval has no width.
std::string with_interval(const std::string& unit, double median, Ends interval);

/// The same for an output or, for a yes or no, its chance. `samples` are those that the figures describe.
std::string figure(const OutputResult& output, std::uint64_t samples);
/// A yes or no's chance in per cent. Where no sample fell on one side, it is a bound: "under 0.0001%".
std::string chance_of(const OutputResult& output, std::uint64_t samples);
/// What an output was without the evidence.
std::string figure_before(const OutputResult& output);

struct Result;
struct InputResult;
/// As it was written or, if that is long or it was drawn from a file, its interval.
std::string assumed_value(const Result& result, const std::string& name, const InputResult& input);

/// A share of some samples, never 0% or 100%: "30% of the samples", "fewer than 1 in 4,000,000 samples".
std::string share_of_samples(double share, std::uint64_t samples);

/// The share, as share_of_samples() gives it, where it is plain what it is a share of: "30%", "all 4,000,000".
std::string short_share(double share, std::uint64_t samples);

}  // namespace giveortake

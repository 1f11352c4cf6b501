// Finding the samples that the evidence keeps, where nobody knows beforehand how many must be tried.
#pragma once

#include "host/engine/executable.hpp"
#include "host/results/sample_columns.hpp"

namespace giveortake {

/// How many samples should have been tried after the next step, to keep `wanted` with few to spare. It is a whole
/// number of rounds, so that steps add up to exactly a plain run.
std::uint64_t next_size(std::uint64_t tried, std::uint64_t kept, std::uint64_t wanted, std::uint32_t replicates);

struct KeptPilot {
  std::vector<std::uint64_t> numbers;  // on the pilot's streams
  std::vector<std::size_t> rows;       // that each takes of the user's draws, if there are any
  double share = 0;                    // of those tried
};

/// The first `wanted` kept samples of `sampling`, or all if there are fewer. It runs on the CPU.
KeptPilot find_kept_pilot(const FittedModel& fitted, const Sampling& sampling, std::size_t wanted,
                          const Control& control);

/// The numbers of a finished run's first `wanted` kept samples, as one column. Its tally has listed some; any more
/// are found again.
SampleColumns kept_numbers(const FittedModel& fitted, const Sampling& sampling, const Tally& tally,
                           std::uint64_t wanted, std::uint64_t kept, const Control& control);

}  // namespace giveortake

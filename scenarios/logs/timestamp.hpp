// Times and lengths of time, in seconds, as logs write them and as spreadsheets save them again.
#pragma once

#include <optional>

#include "scenarios/tables/dates.hpp"

namespace giveortake {

inline constexpr double kSecondsInHour = 3600;
inline constexpr double kSecondsInDay = 86'400;

struct Timestamp {
  double wall_clock = 0;  // since 1970, as if the clock showed UTC
  std::optional<double> utc_offset;
};

/// A date and a time of day, with any offset. Throws InputError.
Timestamp read_timestamp(const std::string& cell, const DateReader& dates);

/// "Z", "UTC", "+02:00", "-0500" or "UTC+2".
std::optional<double> read_utc_offset(std::string_view text);

/// As Slurm writes it: [[DD-]HH:]MM:SS.
std::optional<double> read_elapsed(std::string_view text);

}  // namespace giveortake

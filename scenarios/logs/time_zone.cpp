#include "scenarios/logs/time_zone.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <optional>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "scenarios/logs/timestamp.hpp"

namespace giveortake {
namespace {

/// The C library takes its zone from the environment alone, and libstdc++ 12 has no zones of its own.
double system_offset(const std::string& zone, std::time_t instant) {
  const char* current = std::getenv("TZ");
  const std::optional<std::string> before = current == nullptr ? std::nullopt : std::optional<std::string>(current);
  setenv("TZ", (":" + zone).c_str(), 1);
  tzset();
  std::tm local{};
  localtime_r(&instant, &local);
  before ? setenv("TZ", before->c_str(), 1) : unsetenv("TZ");
  tzset();
  return static_cast<double>(local.tm_gmtoff);
}

/// The C library would take an unknown name for UTC.
bool is_in_database(const std::string& zone) {
  const char* folder = std::getenv("TZDIR");
  std::error_code ignored;
  return zone.find('.') == std::string::npos &&
         std::filesystem::is_regular_file((folder == nullptr ? "/usr/share/zoneinfo" : folder) + ("/" + zone),
                                          ignored);
}

}  // namespace

TimeZone::TimeZone(std::string name) : name_(std::move(name)) {
  if (const std::optional<double> offset = read_utc_offset(name_)) {
    fixed_offset_ = *offset;
    return;
  }
  is_fixed_ = false;
  // EST and CET are in the database, but one has summer time and the other has none.
  if (name_.find('/') == std::string::npos || !is_in_database(name_)) {
    throw InputError("this machine knows no time zone " + quoted_text(name_),
                     "name one as in Europe/Berlin or America/New_York, or write UTC or an offset such as +02:00");
  }
}

double TimeZone::offset_at(double instant) {
  constexpr double kQuarterHour = 900;  // clocks change at no finer time
  const auto quarter = static_cast<std::int64_t>(std::floor(instant / kQuarterHour));
  const auto [entry, is_new] = offset_by_quarter_hour_.try_emplace(quarter);
  if (is_new) entry->second = system_offset(name_, static_cast<std::time_t>(instant));
  return entry->second;
}

double TimeZone::instant_of(double wall_clock) {
  if (is_fixed_) return wall_clock - fixed_offset_;
  std::optional<double> best;
  for (const double nearby : {wall_clock - kSecondsInDay, wall_clock + kSecondsInDay}) {
    const double offset = offset_at(nearby);
    const double instant = wall_clock - offset;
    if (offset_at(instant) == offset &&
        (!best || std::abs(instant - last_instant_) < std::abs(*best - last_instant_)))
      best = instant;
  }
  if (!best) {
    throw InputError(fmt::format("clocks in {} skipped {}", name_, minute_text(wall_clock)),
                     "check which time zone the times are in");
  }
  return last_instant_ = *best;
}

std::string minute_text(double time) {
  const auto whole = static_cast<std::time_t>(time);
  std::tm parts{};
  gmtime_r(&whole, &parts);
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                     parts.tm_hour, parts.tm_min);
}

}  // namespace giveortake

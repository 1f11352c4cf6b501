#include "scenarios/logs/timestamp.hpp"

#include <charconv>
#include <chrono>

#include "base/text.hpp"

namespace giveortake {
namespace {

constexpr double kSixty = 60;

/// Takes a text from its front. Whatever is not there is left untaken.
struct Scanner {
  std::string_view rest;

  bool take(std::string_view start) {
    if (!rest.starts_with(start)) return false;
    rest.remove_prefix(start.size());
    return true;
  }

  bool take_number(int& number) {
    if (rest.empty() || !is_digit(rest[0])) return false;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    rest.remove_prefix(end - rest.data());
    return error == std::errc();
  }

  double take_fraction() {
    double fraction = 0;
    if (!take(".") && !take(",")) return fraction;
    for (double place = 0.1; !rest.empty() && is_digit(rest[0]); place /= 10, rest.remove_prefix(1))
      fraction += place * (rest[0] - '0');
    return fraction;
  }
};

/// DateReader reads these too, but far too slowly for every row of a log.
std::optional<Date> year_first(std::string_view text) {
  Scanner scan{text};
  Date date;
  const auto take_part = [&](int& part) { return (scan.take("-") || scan.take("/")) && scan.take_number(part); };
  const bool is_whole = scan.take_number(date.year) && take_part(date.month) && take_part(date.day);
  const bool fits = date.year >= 1000 && date.year <= 9999 && date.month <= 12 && date.day <= 31;
  return is_whole && scan.rest.empty() && fits ? std::optional(date) : std::nullopt;
}

}  // namespace

Timestamp read_timestamp(const std::string& cell, const DateReader& dates) {
  const auto refusal = [&] {
    return InputError(quoted_text(cell) + " is not a date with a time",
                      "write it as 2026-03-02 09:00:00; if a spreadsheet has changed it, use the original file");
  };
  const std::size_t colon = cell.find(':');
  const std::size_t space = colon == std::string::npos ? colon : cell.find_last_of(" T", colon);
  if (space == std::string::npos) throw refusal();
  const std::optional<Date> plain = year_first(std::string_view(cell).substr(0, space));
  const Date date = plain ? *plain : dates.read(cell);
  const std::chrono::year_month_day day = std::chrono::year(date.year) / date.month / date.day;

  Scanner scan{std::string_view(cell).substr(space + 1)};
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (!day.ok() || !scan.take_number(hour) || !scan.take(":") || !scan.take_number(minute)) throw refusal();
  if ((scan.take(":") && !scan.take_number(second)) || hour > 23 || minute > 59 || second > 60) throw refusal();
  const double fraction = scan.take_fraction();
  if (scan.take(" AM")) hour %= 12;
  if (scan.take(" PM")) hour = hour % 12 + 12;

  const auto days = static_cast<double>(std::chrono::sys_days(day).time_since_epoch().count());
  const Timestamp found{days * kSecondsInDay + hour * kSecondsInHour + minute * kSixty + second + fraction,
                        read_utc_offset(trimmed(scan.rest))};
  if (!scan.rest.empty() && !found.utc_offset) throw refusal();
  return found;
}

std::optional<double> read_utc_offset(std::string_view text) {
  Scanner scan{text};
  if ((scan.take("Z") || scan.take("UTC") || scan.take("utc") || scan.take("GMT")) && scan.rest.empty()) return 0;
  const bool is_west = scan.take("-");
  if (!is_west && !scan.take("+")) return std::nullopt;
  const bool is_run_together = scan.rest.size() == 4 && scan.rest[1] != ':';
  int hours = 0;
  int minutes = 0;
  if (!scan.take_number(hours) || (scan.take(":") && !scan.take_number(minutes))) return std::nullopt;
  if (is_run_together) {
    minutes = hours % 100;
    hours /= 100;
  }
  if (!scan.rest.empty() || hours > 14 || minutes > 59) return std::nullopt;
  return (is_west ? -1 : 1) * (hours * kSecondsInHour + minutes * kSixty);
}

std::optional<double> read_elapsed(std::string_view text) {
  Scanner scan{text};
  int days = 0;
  const bool has_days = text.find('-') != std::string_view::npos;
  if (has_days && !(scan.take_number(days) && scan.take("-"))) return std::nullopt;
  double seconds = 0;
  int parts = 0;
  for (int part = 0; parts == 0 || scan.take(":"); ++parts) {
    if (!scan.take_number(part) || (parts > 0 && part > 59)) return std::nullopt;
    seconds = seconds * kSixty + part;
  }
  seconds += scan.take_fraction();
  const bool is_whole = scan.rest.empty() && (parts == 3 || (parts == 2 && !has_days));
  return is_whole ? std::optional(days * kSecondsInDay + seconds) : std::nullopt;
}

}  // namespace giveortake

#include "scenarios/logs/hourly_intensity.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenarios/logs/log_table.hpp"
#include "scenarios/tables/header_words.hpp"

namespace giveortake {
namespace {

using Row = LogTable::Row;

std::vector<std::size_t> headers_with(const Row& header, const std::vector<std::string>& words) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < header.size(); ++i) {
    const std::string text = lowercase(header[i]);
    if (std::ranges::any_of(words, [&](const std::string& word) { return text.find(word) != std::string::npos; }))
      found.push_back(i);
  }
  return found;
}

std::vector<std::size_t> time_headers(const Row& header) { return headers_with(header, {"time", "date", "from"}); }

/// Of several, the fullest count of what was really emitted.
std::size_t intensity_position(const TableReader& reader, const std::string& wanted) {
  std::vector<std::size_t> found =
      headers_with(reader.header(), {wanted.empty() ? "intensity" : lowercase(wanted)});
  if (found.size() > 1 && wanted.empty()) {
    const std::vector<std::size_t> preferred = headers_with(reader.header(), {"life cycle", "(lca)", "actual"});
    if (!preferred.empty()) found = preferred;
  }
  if (found.size() == 1) return found[0];
  throw InputError(fmt::format("{} column has {} in its header", found.empty() ? "no" : "more than one",
                               quoted_text(wanted.empty() ? "intensity" : wanted)),
                   "choose one with --intensity-column; it has " + listed(reader.header()), reader.place());
}

/// As in "Datetime (UTC)", "time [Europe/Berlin]" or "datetime_utc".
std::optional<TimeZone> zone_in(const std::string& header) {
  const header_words::Parts parts = header_words::parts_of(header);
  for (const std::string& words : parts.brackets) {
    if (read_utc_offset(words) || (words.find('/') != std::string::npos && words.find(' ') == std::string::npos))
      return TimeZone(words);
  }
  return lowercase(trimmed(parts.name)).ends_with("utc") ? std::optional(TimeZone("UTC")) : std::nullopt;
}

}  // namespace

void Weighing::add(const Weighing& other, double share) {
  weight += share * other.weight;
  weighted += share * other.weighted;
  first_uncovered = std::min(first_uncovered, other.first_uncovered);
}

HourlyIntensity::HourlyIntensity(const std::string& origin, std::istream& bytes, const std::string& column)
    : origin_(origin) {
  LogTable table(origin, bytes, [](const Row& row) { return row.size() > 1 && !time_headers(row).empty(); },
                 {.if_zone_is_unknown = "say so in the column's header, as in 'Datetime (UTC)'"});
  const TableReader& reader = table.reader();
  if (!reader.found_header()) {
    throw InputError("it has no column of times", "export a row for each hour, with its time and carbon intensity",
                     {origin});
  }
  const std::size_t time_position = time_headers(reader.header())[0];
  table.clock().zone = blaming(reader.place(), "", [&] { return zone_in(reader.header()[time_position]); });
  const LogColumn times = table.times({time_position});
  const std::size_t position = intensity_position(reader, column);
  header_ = reader.header()[position];
  const LogColumn intensities = table.numbers_at(position, "g/kWh");
  if (!intensities.heading.has_unit) {
    throw InputError("column " + quoted_text(header_) + " has no unit", "add it to the header, as in (g/kWh)",
                     reader.place());
  }
  const LogColumn zones = table.column({"zone name", "zone id"});

  std::vector<double> starts;  // of the rows with no figure too, so that they leave holes
  table.for_each_row([&] {
    starts.push_back(table.time(times));
    if (const std::optional<double> intensity = table.number(intensities))
      steps_.push_back({starts.back(), *intensity});
    if (starts.size() == 1) zone_ = table.text(zones);
    if (table.text(zones) != zone_)
      throw InputError("a second zone starts here, " + quoted_text(table.text(zones)), "export one zone alone");
  });
  std::ranges::sort(starts);
  if (const auto twice = std::ranges::adjacent_find(starts); twice != starts.end())
    throw InputError("it has two rows for " + minute_text(*twice) + " UTC", "keep one of them", {origin});
  if (steps_.size() < 2)
    throw InputError("it has too few figures to show how long each holds", "export the whole of the run's time",
                     {origin});

  double length = starts[1] - starts[0];
  for (std::size_t i = 1; i < starts.size(); ++i) length = std::min(length, starts[i] - starts[i - 1]);
  std::ranges::sort(steps_, {}, &Step::start);
  for (std::size_t i = 1; i < steps_.size(); ++i)
    steps_[i].area_before = steps_[i - 1].area_before + steps_[i - 1].intensity * length;
  for (std::size_t i = steps_.size(); i-- > 0;) {
    const double end = steps_[i].start + length;
    steps_[i].covered_until =
        i + 1 < steps_.size() && steps_[i + 1].start == end ? steps_[i + 1].covered_until : end;
  }
}

const HourlyIntensity::Step* HourlyIntensity::step_at(double time) const {
  const auto next = std::ranges::upper_bound(steps_, time, {}, &Step::start);
  return next == steps_.begin() ? nullptr : &*std::prev(next);
}

Weighing HourlyIntensity::weigh(double start, double end, double weight) const {
  if (weight == 0) return {};
  const Step* first = step_at(start);
  if (first == nullptr || end > first->covered_until)
    return {.first_uncovered = first == nullptr ? start : std::max(start, first->covered_until)};
  const Step* last = step_at(end);
  if (first == last) return {weight, weight * first->intensity};
  const double area = (last->area_before + last->intensity * (end - last->start)) -
                      (first->area_before + first->intensity * (start - first->start));
  return {weight, weight * area / (end - start)};
}

double HourlyIntensity::mean(const Weighing& weighing) const {
  if (weighing.first_uncovered < std::numeric_limits<double>::infinity()) {
    throw InputError(
        "it has no figure for " + minute_text(weighing.first_uncovered) + " UTC, when the log was running",
        "export the whole of the log's time, and check --time-zone", {origin_});
  }
  return weighing.weighted / weighing.weight;
}

}  // namespace giveortake

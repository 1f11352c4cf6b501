#include "scenarios/logs/log_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenarios/tables/table.hpp"

namespace giveortake {

void TimeSpan::include(double time) {
  start = std::min(start, time);
  end = std::max(end, time);
}

void Remarks::add(const std::string& remark) {
  if (std::ranges::count(others_, remark) == 0) others_.push_back(remark);
}

void Remarks::add_row(LogTable& table, const char* what) {
  constexpr std::size_t kMostListed = 5;
  auto rows = std::ranges::find_if(
      rows_, [&](const Rows& one) { return one.what == what && one.origin == table.origin(); });
  if (rows == rows_.end()) rows = rows_.insert(rows, {table.origin(), what});
  if (++rows->count <= kMostListed) rows->first_lines.push_back(std::to_string(table.reader().place().line));
}

std::vector<std::string> Remarks::all() const {
  std::vector<std::string> found = others_;
  for (const Rows& rows : rows_) {
    const std::uint64_t more = rows.count - rows.first_lines.size();
    found.push_back(fmt::format("{}: these lines {}: {}{}", rows.origin, rows.what, listed(rows.first_lines, ", "),
                                more > 0 ? fmt::format(" and {} more", more) : ""));
  }
  return found;
}

double LogSummary::gpu_hours() const {
  double hours = 0;
  for (const auto& [chip, own] : gpu_hours_by_chip) hours += own;
  return hours;
}

Weighing LogReader::weigh(double start, double end, double weight) const {
  return choices_.hourly == nullptr ? Weighing{} : choices_.hourly->weigh(start, end, weight);
}

std::optional<double> LogReader::time_if_any(LogTable& table, LogColumn& column) {
  if (choices_.hourly != nullptr && !column)
    throw InputError("this log has no times, so it cannot be weighed by the hour",
                     "export them too, or leave out --intensity");
  if (!column) return std::nullopt;
  try {
    return table.time(column);
  } catch (const InputError& error) {
    if (choices_.hourly != nullptr) throw;
    summary_.remarks.add(
        fmt::format("{}: {}, so the times from here on are not used", table.reader().place().str(), error.what()));
    column = {};
    return std::nullopt;
  }
}

bool has_header(const LogTable::Row& row, std::initializer_list<const char*> names) {
  return std::ranges::any_of(names, [&](const char* name) {
    const WantedColumn wanted{name};
    return std::ranges::any_of(row, [&](const std::string& cell) {
      return !cell.empty() && is_letter(cell[0]) && lowercase(cell.substr(0, 1))[0] == name[0] &&
             wanted.matches(cell);
    });
  });
}

std::string counted(std::uint64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace giveortake

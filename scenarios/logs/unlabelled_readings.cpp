#include "scenarios/logs/unlabelled_readings.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "scenarios/logs/timestamp.hpp"

namespace giveortake {
namespace {

using Row = TableReader::Row;

bool is_time(const std::string& cell) { return cell.find(':') != std::string::npos && is_spelled_as_date(cell); }
bool is_power(const std::string& cell) { return cell.ends_with(" W") && is_digit(cell[0]); }

/// The first burst is whole. One pause in ten may be missing.
bool come_in_bursts_of(std::size_t size, std::span<const double> times) {
  constexpr double kPause = 3;  // times the longest wait within a burst
  constexpr double kLongestWait = 1;
  std::size_t bursts = 0;
  std::size_t paused = 0;
  for (std::size_t first = 0; first + size < times.size(); first += size, ++bursts) {
    double longest = 0;
    for (std::size_t i = first + 1; i < first + size; ++i) longest = std::max(longest, times[i] - times[i - 1]);
    paused += longest < kLongestWait && times[first + size] - times[first + size - 1] > kPause * longest ? 1 : 0;
  }
  return 2 * size <= times.size() && 10 * paused >= 9 * bursts;
}

}  // namespace

bool is_reading(const Row& row) { return std::ranges::any_of(row, is_power) && std::ranges::any_of(row, is_time); }

Row headers_for(const TableReader& reader) {
  if (std::ranges::count_if(reader.header(), is_power) > 1) {
    throw InputError(
        "the log has no header, and more than one of its cells is in watts",
        "add the fields of its query as a first line, as in 'timestamp, index, power.draw, power.limit'",
        reader.place());
  }
  Row names;
  for (const std::string& cell : reader.header()) {
    const bool is_chip = cell.starts_with("NVIDIA ") || cell.starts_with("Tesla ");
    names.emplace_back(is_power(cell)             ? "power.draw"
                       : is_time(cell)            ? "timestamp"
                       : is_chip                  ? "name"
                       : cell.starts_with("GPU-") ? "uuid"
                                                  : "?");
  }
  return names;
}

std::size_t gpus_in_each_burst(const TableReader& reader, std::size_t time_position) {
  constexpr std::size_t kRowsLookedAt = 1000;
  constexpr std::size_t kMostInBurst = 32;
  std::vector<double> times;
  const DateReader dates(reader, time_position);
  TableReader ahead = reader;
  try {
    for (Row row; times.size() < kRowsLookedAt && ahead.next(row);)
      times.push_back(read_timestamp(row[time_position], dates).wall_clock);
  } catch (const InputError&) {  // it is reported when it is read
  }
  for (std::size_t size = 2; size <= std::min(kMostInBurst, times.size()); ++size) {
    for (std::size_t cut = 0; cut < size; ++cut) {  // as `tail` leaves it, a log may start within a burst
      if (come_in_bursts_of(size, std::span(times).subspan(cut))) return size;
    }
  }
  return 1;
}

}  // namespace giveortake

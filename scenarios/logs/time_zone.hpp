#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

namespace giveortake {

/// Times are seconds since 1970. A wall clock's are counted as if it showed UTC.
class TimeZone {
 public:
  /// "UTC", "+02:00", or a name in the system's database, such as "Europe/Berlin". Throws InputError.
  explicit TimeZone(std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// A time that the clock shows twice, as summer time ends, is taken to be the one nearer the last that was read.
  double instant_of(double wall_clock);

 private:
  double offset_at(double instant);

  std::string name_;
  bool is_fixed_ = true;
  double fixed_offset_ = 0;
  double last_instant_ = 0;
  std::unordered_map<std::int64_t, double> offset_by_quarter_hour_;
};

/// "2026-03-02 09:00".
std::string minute_text(double time);

}  // namespace giveortake

// What each kind of log is read into, and what reads it.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "scenarios/logs/hourly_intensity.hpp"
#include "scenarios/logs/log_table.hpp"

namespace giveortake {

inline constexpr double kJoulesInKilowattHour = 3.6e6;

struct LoggedPlace {
  std::string iso_code;
  std::string country;
  std::string region;

  auto operator<=>(const LoggedPlace&) const = default;
};

struct TimeSpan {
  double start = std::numeric_limits<double>::infinity();
  double end = -std::numeric_limits<double>::infinity();

  void include(double time);
  [[nodiscard]] bool is_known() const { return start <= end; }
};

/// What was skipped or is in doubt.
class Remarks {
 public:
  void add(const std::string& remark);
  /// Of the row being read; `what` follows "these lines".
  void add_row(LogTable& table, const char* what);
  [[nodiscard]] std::vector<std::string> all() const;

 private:
  struct Rows {
    std::string origin;
    std::string_view what;
    std::vector<std::string> first_lines;
    std::uint64_t count = 0;
  };

  std::vector<Rows> rows_;
  std::vector<std::string> others_;
};

struct LogSummary {
  enum class Meter { kServers, kGpus };

  Meter meter = Meter::kServers;
  double energy = 0;  // kWh, with no PUE in it; 0 if none was metered
  double pue = 1;
  bool is_pue_known = false;
  std::optional<double> emissions;  // the log's own, in kg
  std::optional<double> intensity;  // the one behind those, in g/kWh, if it is of the right place
  std::map<std::string, double> gpu_hours_by_chip;
  bool is_one_machine = true;  // so that a count before a chip's name is that of all
  double unmetered_gpu_hours = 0;
  double tracked_hours = 0;
  std::string processor;  // for work with no GPU
  std::set<LoggedPlace> places;
  TimeSpan span;
  Weighing weighing;

  // In words fit for a paper.
  std::string counted;  // "3 jobs"
  std::string about_energy;
  std::string about_hours;
  std::string leaves_out;

  Remarks remarks;

  [[nodiscard]] double gpu_hours() const;
};

struct ReadingChoices {
  enum class Overlap { kUnsaid, kAdd, kOnce };

  std::optional<std::string> project;
  Overlap overlap = Overlap::kUnsaid;
  const HourlyIntensity* hourly = nullptr;
};

/// Reads any number of logs of its kind into one summary. Both calls throw InputError.
class LogReader {
 public:
  explicit LogReader(ReadingChoices choices) : choices_(std::move(choices)) {}
  LogReader(const LogReader&) = delete;
  LogReader& operator=(const LogReader&) = delete;
  virtual ~LogReader() = default;

  virtual void read(LogTable& table) = 0;
  virtual LogSummary finish() = 0;

 protected:
  [[nodiscard]] const ReadingChoices& choices() const { return choices_; }
  [[nodiscard]] LogSummary& summary() { return summary_; }
  [[nodiscard]] Weighing weigh(double start, double end, double weight) const;
  /// For a log whose figures need no times unless they are weighed. If one cannot be read, that is remarked on, and
  /// the column is dropped.
  std::optional<double> time_if_any(LogTable& table, LogColumn& column);

 private:
  ReadingChoices choices_;
  LogSummary summary_;
};

template <class Reader>
std::unique_ptr<LogReader> make_reader(const ReadingChoices& choices) {
  return std::make_unique<Reader>(choices);
}

struct LogKind {
  const char* tool;
  bool (*is_header)(const LogTable::Row&);
  std::unique_ptr<LogReader> (*reader)(const ReadingChoices&);
};

extern const LogKind kCodeCarbon;
extern const LogKind kNvidiaSmi;
extern const LogKind kSacct;

bool has_header(const LogTable::Row& row, std::initializer_list<const char*> names);
/// "1 job", "3 jobs".
std::string counted(std::uint64_t count, const char* noun);

}  // namespace giveortake

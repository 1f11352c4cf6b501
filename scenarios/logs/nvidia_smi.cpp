// The log of `nvidia-smi --query-gpu=timestamp,uuid,name,power.draw --format=csv -l 10`.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/text.hpp"
#include "scenarios/logs/log_reader.hpp"
#include "scenarios/logs/unlabelled_readings.hpp"

namespace giveortake {
namespace {

using Row = LogTable::Row;

constexpr std::initializer_list<const char*> kPowerHeaders{"power.draw", "power.draw.instant",
                                                           "power.draw.average"};
constexpr std::size_t kMostGpus = 100'000;
constexpr std::uint64_t kEarlyRows = 20;

struct Gpu {
  std::optional<double> time;  // of its last reading
  double watts = 0;
  std::string chip;
  TimeSpan logged;  // with or without a reading
  TimeSpan read;
};

/// The spans between readings that are of about one length.
struct Spans {
  std::uint64_t count = 0;
  double longest = 0;
  long double joules = 0;
  std::map<std::string, long double> seconds_by_chip;
  Weighing weighing;
};

class NvidiaSmiReader final : public LogReader {
 public:
  using LogReader::LogReader;

  void read(LogTable& table) override {
    if (!has_header(table.reader().header(), kPowerHeaders))
      table.reader().supply_header(headers_for(table.reader()));
    time_ = table.times(table.column({"timestamp"}));
    if (!time_.position) {
      throw InputError("the log has power but no times, so it gives no energy",
                       "log with --query-gpu=timestamp,uuid,name,power.draw", table.reader().place());
    }
    power_ = table.numbers(kPowerHeaders, "W");
    chip_ = table.column({"name", "gpu_name"});
    host_ = table.column({"hostname", "host", "node"});
    id_ = table.column({"uuid", "gpu_uuid", "index", "pci.bus_id", "gpu_bus_id", "serial"});
    has_uuid_ = static_cast<bool>(table.column({"uuid", "gpu_uuid"}));
    burst_ = 1;
    if (!id_) {
      burst_ = gpus_in_each_burst(table.reader(), *time_.position);
      summary().remarks.add(
          fmt::format("{}: no column tells its GPUs apart; from its times, it is read as {}. If that is wrong, "
                      "name its index in a header",
                      table.origin(), counted(burst_, "GPU")));
    }
    gpus_.clear();
    readings_ = steps_back_ = 0;
    had_unit_ = false;
    table.for_each_row([&] { read_row(table); });
    add_up(table.origin());
    summary().is_one_machine = ++file_count_ == 1;
    // Loggers that start together each write a header. One that is run again and again writes them throughout.
    if (!has_uuid_ && !host_ && early_headers_ > 0 && early_headers_ == table.reader().headers_repeated() &&
        readings_ > 2 * kEarlyRows) {
      summary().remarks.add(
          table.origin() +
          ": its header comes again at once, as when several machines write to one file. If they did, "
          "their GPUs are counted as one machine's, and the energy is too low; log uuid too");
    }
  }

  LogSummary finish() override {
    LogSummary& found = summary();
    if (!(found.energy > 0))
      throw InputError("no GPU has two readings of its power",
                       "log for longer; if every reading is [N/A], the GPU has no meter");
    found.meter = LogSummary::Meter::kGpus;
    found.counted = counted(reading_count_, "reading");
    found.about_energy = "It is the boards' power, integrated over time.";
    if (gap_seconds_ > 0)
      found.about_energy +=
          fmt::format(" Gaps in the log, of {:.3g} GPU-hours, are not counted.", gap_seconds_ / kSecondsInHour);
    if (unread_gpus_ > 0) {
      const std::string left_out = "leaves out " + counted(unread_gpus_, "GPU") + " with no reading at all";
      found.about_energy += " It " + left_out + ".";
      found.remarks.add("the energy " + left_out);
    }
    found.about_hours = "The time for which each GPU was logged, busy or idle.";
    return std::move(found);
  }

 private:
  /// What the logger writes in place of a reading, or leaves when it is killed.
  bool is_no_reading(LogTable& table) {
    const TableReader& reader = table.reader();
    const bool is_short =
        reader.cells_written() <= power_.position.value() || reader.cells_written() <= time_.position.value();
    const bool has_unit = table.text(power_).ends_with('W');
    const bool may_be_cut = reader.cells_written() <= power_.position.value() + 1 && had_unit_ && !has_unit;
    had_unit_ |= has_unit;
    if (table.is_unfinished() && (is_short || may_be_cut)) {
      summary().remarks.add_row(table, "are cut off, and are left out");
      return true;
    }
    if (!is_short) return false;
    if (!table.row()[0].starts_with("Unable to ") && !table.row()[0].starts_with("NVIDIA-SMI ") &&
        !table.row()[0].starts_with("Failed to "))
      throw InputError("this row stops before its power or its time", "correct or remove it");
    summary().remarks.add_row(table, "are nvidia-smi's own errors, and are left out");
    return true;
  }

  void read_row(LogTable& table) {
    if (is_no_reading(table)) return;
    const std::size_t place_in_burst = readings_++ % burst_;
    const std::string id = id_ ? table.text(id_) : std::to_string(place_in_burst);
    Gpu& gpu = gpus_[host_ ? table.text(host_) + " " + id : id];
    if (gpus_.size() > kMostGpus)
      throw InputError("nearly every row seems to be of another GPU", "check the header against the rows");
    if (readings_ <= kEarlyRows) early_headers_ = table.reader().headers_repeated();
    const double time = table.time(time_);
    if (has_uuid_ && is_read_already(id, time)) {
      gpu.time.reset();
      return summary().remarks.add_row(table, "are of a GPU and a time that an earlier file has, and are left out");
    }
    gpu.logged.include(time);
    const std::optional<double> watts = table.number(power_);
    if (!watts) return summary().remarks.add_row(table, "have no reading");
    gpu.read.include(time);
    summary().span.include(time);
    ++reading_count_;
    if (gpu.time == time) {
      summary().remarks.add_row(
          table, "repeat a GPU's time, and add nothing (if several machines share the file, log uuid too)");
    } else if (gpu.time > time) {
      add_backwards(table);
    } else if (gpu.time) {
      add_span(gpu, time, *watts);
    }
    gpu.time = time;
    gpu.watts = *watts;
    if (gpu.chip != table.text(chip_)) gpu.chip = table.text(chip_);
  }

  [[nodiscard]] bool is_read_already(const std::string& uuid, double time) const {
    const auto [first, last] = read_by_uuid_.equal_range(uuid);
    return std::any_of(first, last,
                       [&](const auto& entry) { return entry.second.start <= time && time <= entry.second.end; });
  }

  /// Once in a while, that is a log joined on, or summer time ending.
  void add_backwards(LogTable& table) {
    constexpr std::uint64_t kFewestRowsForEach = 10;
    if (++steps_back_ > gpus_.size() + readings_ / kFewestRowsForEach) {
      throw InputError(
          "the times of a GPU keep going backwards",
          "sort the rows by time; if several machines share the file, give each its own, or log uuid too");
    }
    summary().remarks.add_row(table, "go back in time, and are counted as the start of another log");
  }

  void add_span(const Gpu& gpu, double time, double watts) {
    constexpr double kClassesInDoubling = 8;
    const double seconds = time - gpu.time.value();
    const double joules = seconds * (gpu.watts + watts) / 2;
    Spans& spans = spans_by_length_[std::lround(kClassesInDoubling * std::log2(seconds))];
    ++spans.count;
    spans.longest = std::max(spans.longest, seconds);
    spans.joules += joules;
    spans.seconds_by_chip[gpu.chip] += seconds;
    spans.weighing.add(weigh(gpu.time.value(), time, joules));
  }

  /// Which spans are gaps shows only at the end of a file, when the usual one is known.
  [[nodiscard]] double longest_bridged() const {
    constexpr double kTimesTheUsual = 10;
    constexpr double kAlwaysBridged = 60;
    std::uint64_t count = 0;
    for (const auto& [length, spans] : spans_by_length_) count += spans.count;
    std::uint64_t shorter = 0;
    for (const auto& [length, spans] : spans_by_length_) {
      if (2 * (shorter += spans.count) >= count) return std::max(kTimesTheUsual * spans.longest, kAlwaysBridged);
    }
    return 0;
  }

  void add_up(const std::string& origin) {
    LogSummary& found = summary();
    const double limit = longest_bridged();
    std::uint64_t gaps = 0;
    double gap_seconds = 0;
    std::map<std::string, std::size_t> count_by_chip;
    for (const auto& [id, gpu] : gpus_) {
      ++count_by_chip[gpu.chip];
      if (!gpu.read.is_known()) {
        unread_gpus_ += gpu.logged.is_known() ? 1 : 0;
        continue;
      }
      if (has_uuid_) read_by_uuid_.emplace(id.substr(id.rfind(' ') + 1), gpu.read);
      for (const double unread : {gpu.read.start - gpu.logged.start, gpu.logged.end - gpu.read.end}) {
        gaps += unread > limit ? 1 : 0;
        gap_seconds += unread > limit ? unread : 0;
      }
    }
    for (const auto& [length, spans] : spans_by_length_) {
      if (spans.longest > limit) {
        gaps += spans.count;
        for (const auto& [chip, seconds] : spans.seconds_by_chip) gap_seconds += static_cast<double>(seconds);
        continue;
      }
      for (const auto& [chip, seconds] : spans.seconds_by_chip) {
        const std::string chips =
            chip.empty() ? "" : fmt::format("{} x {}", std::max<std::size_t>(count_by_chip[chip], 1), chip);
        found.gpu_hours_by_chip[chips] += static_cast<double>(seconds / kSecondsInHour);
      }
      found.energy += static_cast<double>(spans.joules / kJoulesInKilowattHour);
      found.weighing.add(spans.weighing);
    }
    if (gaps > 0) {
      found.remarks.add(
          fmt::format("{}: the energy leaves out {} of over {:.0f} s with no reading, {:.3g} GPU-hours in all",
                      origin, counted(gaps, "gap"), limit, gap_seconds / kSecondsInHour));
    }
    gap_seconds_ += gap_seconds;
    spans_by_length_.clear();
  }

  // Of the file being read.
  LogColumn time_, power_, chip_, host_, id_;
  std::unordered_map<std::string, Gpu> gpus_;
  std::map<long, Spans> spans_by_length_;
  std::size_t burst_ = 1;
  std::uint64_t readings_ = 0;
  std::uint64_t steps_back_ = 0;
  std::size_t early_headers_ = 0;
  bool has_uuid_ = false;
  bool had_unit_ = false;

  std::multimap<std::string, TimeSpan> read_by_uuid_;
  std::size_t file_count_ = 0;
  std::uint64_t reading_count_ = 0;
  std::uint64_t unread_gpus_ = 0;
  double gap_seconds_ = 0;
};

}  // namespace

constexpr LogKind kNvidiaSmi{"nvidia-smi",
                             [](const Row& row) { return has_header(row, kPowerHeaders) || is_reading(row); },
                             make_reader<NvidiaSmiReader>};

}  // namespace giveortake

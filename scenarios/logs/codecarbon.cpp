// CodeCarbon's emissions.csv, and its files of tasks. docs/logs.md says what each column is taken to mean.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "scenarios/layers/guide.hpp"
#include "scenarios/logs/log_reader.hpp"
#include "scenarios/logs/overlap.hpp"
#include "scenarios/logs/recent.hpp"

namespace giveortake {
namespace {

struct Used {
  double energy = 0;  // with the PUE in it
  double emissions = 0;
  double seconds = 0;
  Weighing weighing;
};

struct Run {
  Used whole;  // each of its rows repeats all that it has used so far, in tasks too
  Used tasks;  // each of these rows is a task alone
  double last_duration = 0;
  double pue = 1;
  double gpus = 0;
  double* chip_hours = nullptr;
  std::size_t machine = 0;
  TimeSpan span;

  [[nodiscard]] const Used& used() const { return tasks.energy > whole.energy ? tasks : whole; }
};

struct Columns {
  explicit Columns(LogTable& table)
      : task(table.column({"task_name"})),
        run(table.column({"run_id", "experiment_id"})),  // the second was the run's, until version 2
        project(table.column({"project_name"})),
        time(table.times(table.column({"timestamp"}))),
        energy(table.numbers({"energy_consumed"}, "kWh")),
        emissions(table.numbers({"emissions"}, "kg")),
        duration(table.numbers({"duration"}, "s")),
        pue(table.numbers({"pue"}, "")),
        gpus(table.numbers({"gpu_count"}, "")),
        chip(table.column({"gpu_model"})),
        processor(table.column({"cpu_model"})),
        memory(table.column({"ram_total_size"})),
        iso_code(table.column({"country_iso_code"})),
        country(table.column({"country_name"})),
        region(table.column({"region"})),
        latitude(table.column({"latitude"})),
        longitude(table.column({"longitude"})) {}

  LogColumn task, run, project, time, energy, emissions, duration, pue, gpus, chip, processor, memory;
  LogColumn iso_code, country, region, latitude, longitude;
};

/// A spreadsheet may drop empty cells from the end of a row. Any that are dropped from within it shift the rest.
void require_whole_row(const TableReader& reader) {
  const auto may_be_empty = [](const std::string& header) {
    return header.empty() || lowercase(header).starts_with("cloud") || lowercase(header) == "region";
  };
  const std::span header(reader.header());
  if (std::ranges::all_of(header.subspan(std::min(reader.cells_written(), header.size())), may_be_empty)) return;
  throw InputError(
      fmt::format("this row has {} cells, but the header has {}, so its PUE and others may be in the wrong columns",
                  reader.cells_written(), header.size()),
      "CodeCarbon 3.2.9 and 3.3.0 drop empty cells from the rows that they add: put those cells back, "
      "and upgrade it. If the row was cut off, remove it");
}

class CodeCarbonReader final : public LogReader {
 public:
  using LogReader::LogReader;

  void read(LogTable& table) override {
    Columns columns(table);
    if (!columns.run && !(columns.time && columns.duration)) {
      throw InputError("it has no run_id, so rows that repeat a run's energy cannot be told from separate runs",
                       "use the file as CodeCarbon wrote it", table.reader().place());
    }
    has_bare_tasks_ |= columns.task && !columns.pue;
    table.for_each_row([&] { read_row(table, columns); });
  }

  LogSummary finish() override {
    runs_.settle_all();
    LogSummary& found = summary();
    if (!(found.energy > 0)) {
      throw InputError(choices().project
                           ? "no row of the project " + quoted_text(*choices().project) + " has any energy"
                           : "no row has any energy",
                       choices().project ? suggestion(*choices().project, projects_)
                                         : "check that the tracker was started and stopped");
    }
    constexpr double kNearlyAll = 0.99;
    found.pue = site_energy_ / found.energy;
    found.is_pue_known = energy_with_pue_ >= kNearlyAll * found.energy;
    if (all_have_emissions_) found.emissions = emissions_;
    if (all_have_emissions_ && emissions_ > 0 && !is_unlocated_) found.intensity = 1000 * emissions_ / site_energy_;
    found.counted = counted(run_count_, "run");
    found.about_energy = "It is CodeCarbon's sum for GPUs, CPUs and memory, parts of which it estimates.";
    found.about_hours = "Each run's duration, times the GPUs that CodeCarbon saw.";
    found.leaves_out = "the servers' disks, fans and network";
    remark_on_overlap();
    remark_on_doubts();
    return std::move(found);
  }

 private:
  void read_row(LogTable& table, Columns& columns) {
    require_whole_row(table.reader());
    if (!is_wanted(table.text(columns.project))) return;
    const std::optional<double> energy = table.number(columns.energy);
    if (!energy) return summary().remarks.add_row(table, "have no energy, and are left out");
    const std::optional<double> emissions = table.number(columns.emissions);
    const std::optional<double> duration = table.number(columns.duration);
    const std::optional<double> end = time_if_any(table, columns.time);
    const double pue = table.number(columns.pue).value_or(1);
    if (pue < 1) throw InputError("a PUE cannot be below 1", "correct or remove the row");
    if (!duration && choices().hourly != nullptr)
      throw InputError("the row has no duration, so it cannot be weighed by the hour", "leave out --intensity");
    all_have_emissions_ &= emissions.has_value();
    if (!emissions && columns.emissions)
      summary().remarks.add_row(table, "have no emissions, so the log's own total is not shown");
    if (!duration && columns.duration)
      summary().remarks.add_row(table, "have no duration, so the hours may be too few");

    const std::string& id = table.text(columns.run);
    const bool is_task = !table.text(columns.task).empty();
    if (is_task && is_repeated_task(table, columns))
      return summary().remarks.add_row(table, "repeat a task, and are left out");
    Run& run = runs_[id.empty() ? id_by_start(end, duration) : id];
    if (run.chip_hours == nullptr) describe(run, table, columns);
    if (columns.pue) run.pue = pue;
    const Used reading{*energy, emissions.value_or(0), duration.value_or(0)};
    is_task ? add_task(run, reading, end) : add_total(run, reading, end, table);
    if (!end) return;
    for (const double time : {*end - reading.seconds, *end}) {
      run.span.include(time);
      summary().span.include(time);
    }
  }

  bool is_wanted(const std::string& project) {
    constexpr std::size_t kMostNamed = 20;
    if (projects_.size() < kMostNamed && std::ranges::count(projects_, project) == 0) projects_.push_back(project);
    return !choices().project || project == *choices().project;
  }

  bool is_repeated_task(const LogTable& table, const Columns& columns) {
    return std::exchange(tasks_seen_[table.text(columns.run) + table.text(columns.task) + table.text(columns.time) +
                                     table.text(columns.energy)],
                         true);
  }

  /// Rows with no id are of one run if they started together.
  std::string id_by_start(std::optional<double> end, std::optional<double> duration) {
    if (!end || !duration)
      throw InputError("the row has no run_id, and no time to tell its run by", "correct or remove the row");
    if (!(std::abs(*end - *duration - last_start_) <= kTimeLeeway)) last_start_ = *end - *duration;
    return fmt::format("started at {}", last_start_);
  }

  void describe(Run& run, LogTable& table, const Columns& columns) {
    LogSummary& found = summary();
    run.gpus = table.number(columns.gpus).value_or(0);
    run.chip_hours = &found.gpu_hours_by_chip[table.text(columns.chip)];
    for (const LogColumn* column :
         {&columns.chip, &columns.processor, &columns.memory, &columns.iso_code, &columns.region})
      run.machine = 31 * run.machine + std::hash<std::string>()(table.text(*column));
    if (found.processor.empty()) found.processor = table.text(columns.processor);
    const auto has = [&](const LogColumn& column, std::string_view degrees) {
      return replaced(table.text(column), ",", ".") == degrees;
    };
    if (has(columns.latitude, "46.8") && has(columns.longitude, "-71.2")) {
      is_unlocated_ = true;
    } else {
      found.places.insert({table.text(columns.iso_code), table.text(columns.country), table.text(columns.region)});
    }
  }

  void add_task(Run& run, const Used& reading, std::optional<double> end) {
    run.tasks.energy += reading.energy;
    run.tasks.emissions += reading.emissions;
    run.tasks.seconds += reading.seconds;
    if (end) run.tasks.weighing.add(weigh(*end - reading.seconds, *end, reading.energy));
  }

  /// Its clock starts again with each task, and with each start() from version 3.3.1, while its energy goes on.
  void add_total(Run& run, const Used& reading, std::optional<double> end, LogTable& table) {
    if (reading.energy <= run.whole.energy) return;
    const bool starts_later =
        end && run.whole.energy > 0 &&
        *end - reading.seconds > std::max(run.span.end - kTimeLeeway, run.span.start + kTimeLeeway);
    const bool has_restarted = reading.seconds < run.last_duration || starts_later;
    if (has_restarted) summary().remarks.add_row(table, "start a run's clock again, so its hours may be too few");
    const double seconds = has_restarted ? reading.seconds : reading.seconds - run.last_duration;
    if (end) run.whole.weighing.add(weigh(*end - seconds, *end, reading.energy - run.whole.energy));
    run.whole = {reading.energy, reading.emissions, run.whole.seconds + seconds, run.whole.weighing};
    run.last_duration = reading.seconds;
  }

  void settle(const Recent<Run>::Batch& batch) {
    std::vector<Tracked> trackers;
    for (const auto& [id, run] : batch)
      trackers.push_back({run.machine, run.span.start, run.span.end, run.used().energy});
    const std::vector<double> shares = shares_counted_once(trackers);
    LogSummary& found = summary();
    std::size_t index = 0;
    for (const auto& [id, run] : batch) {
      const Used& used = run.used();
      const double once = shares[index++];
      const double it_energy = used.energy / run.pue;
      energy_added_ += it_energy;
      energy_once_ += once * it_energy;
      const double share = choices().overlap == ReadingChoices::Overlap::kOnce ? once : 1;
      const double hours = share * std::max(run.whole.seconds, run.tasks.seconds) / kSecondsInHour;
      found.energy += share * it_energy;
      site_energy_ += share * used.energy;
      found.tracked_hours += hours;
      *run.chip_hours += hours * run.gpus;
      found.weighing.add(used.weighing, share / run.pue);
      emissions_ += share * used.emissions;
      if (run.pue > 1) energy_with_pue_ += share * it_energy;
      has_tasks_alone_ |= run.whole.energy == 0 && run.tasks.energy > 0;
    }
    run_count_ += batch.size();
  }

  void remark_on_overlap() {
    using enum ReadingChoices::Overlap;
    constexpr double kNegligible = 0.001;
    if (energy_added_ - energy_once_ <= kNegligible * energy_added_) return;
    LogSummary& found = summary();
    found.is_one_machine = choices().overlap == kOnce;
    if (choices().overlap == kOnce) found.about_energy += " Trackers that ran at once are counted once.";
    if (choices().overlap != kUnsaid) return;
    found.about_energy +=
        fmt::format(" Some trackers overlap in time; if they shared a machine, it is {:.4g} kWh.", energy_once_);
    found.remarks.add(
        fmt::format("trackers overlap in time, and each meters whole GPUs and CPUs. They are added up to {:.4g} "
                    "kWh, which is right "
                    "if they ran on separate nodes; if on one node, it is {:.4g} kWh. Say which, with --overlap "
                    "add or --overlap once",
                    energy_added_, energy_once_));
  }

  void remark_on_doubts() {
    LogSummary& found = summary();
    if (has_bare_tasks_ && has_tasks_alone_) {
      found.remarks.add(
          "a file of tasks does not say what PUE is in its energy, and 1 is assumed; if the tracker was given "
          "one, import the run's emissions.csv with it, or set pue=1");
    }
    if (is_unlocated_) {
      found.places.clear();
      found.remarks.add(
          "its place in Quebec is what CodeCarbon writes when it cannot find the machine, so the grid is "
          "taken to be unknown; name it, as in --with grid/canada");
    }
    if (found.gpu_hours() > 0 && 1000 * found.energy / found.gpu_hours() > logs_guide().most_watts_per_gpu) {
      found.remarks.add(fmt::format(
          "its energy comes to {:.3g} kW for each GPU, so its hours, and any cost, are probably too low; "
          "if the run had tasks, import their file with it",
          found.energy / found.gpu_hours()));
    }
  }

  Recent<Run> runs_{[this](const Recent<Run>::Batch& batch) { settle(batch); }};
  Recent<bool> tasks_seen_{[](const Recent<bool>::Batch&) {}};
  std::vector<std::string> projects_;
  double last_start_ = std::nan("");
  double emissions_ = 0;
  double site_energy_ = 0;
  double energy_with_pue_ = 0;
  double energy_added_ = 0;
  double energy_once_ = 0;
  std::uint64_t run_count_ = 0;
  bool all_have_emissions_ = true;
  bool has_bare_tasks_ = false;
  bool has_tasks_alone_ = false;
  bool is_unlocated_ = false;
};

}  // namespace

constexpr LogKind kCodeCarbon{"CodeCarbon",
                              [](const LogTable::Row& row) { return has_header(row, {"energy_consumed"}); },
                              make_reader<CodeCarbonReader>};

}  // namespace giveortake

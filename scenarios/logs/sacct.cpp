// The output of `sacct -P --format=JobID,Start,End,Elapsed,State,AllocTRES,ConsumedEnergyRaw`.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "scenarios/layers/guide.hpp"
#include "scenarios/logs/log_reader.hpp"
#include "scenarios/logs/recent.hpp"

namespace giveortake {
namespace {

using Row = LogTable::Row;
using GpusByType = std::vector<std::pair<std::string, double>>;

/// "gres/gpu=8,gres/gpu:a100=8" is 8 GPUs: the entry with no type counts those of every type. The older
/// AllocGRES is assumed to have "gpu:8" or "gpu:a100:8".
GpusByType gpus_in(std::string_view resources) {
  GpusByType gpus;
  double all = 0;
  for (std::size_t start = 0, end = 0; start < resources.size(); start = end + 1) {
    end = std::min(resources.find(',', start), resources.size());
    std::string_view entry = trimmed(resources.substr(start, end - start));
    if (entry.starts_with("gres/")) entry.remove_prefix(5);
    if (!entry.starts_with("gpu=") && !entry.starts_with("gpu:")) continue;
    const std::size_t last = entry.find_last_of("=:");
    const std::optional<double> count = plain_number(entry.substr(last + 1));
    if (!count || *count < 0)
      throw InputError(quoted_text(entry) + " does not say how many GPUs",
                       "export it with -P, which cuts no cell short");
    if (last == 3) all = *count;
    if (last > 3) gpus.emplace_back(entry.substr(4, last - 4), *count);
  }
  for (const auto& [type, count] : gpus) all -= count;
  if (all > 0) gpus.emplace_back("", all);
  return gpus;
}

/// A slice of a GPU, as in 1g.10gb or a100_3g.40gb.
bool is_slice(const std::string& type) { return shape_of_digits(type).find("#g.#") != std::string::npos; }

std::string header_of(LogTable& table, const LogColumn& column) {
  return column.position ? table.reader().header()[*column.position] : "";
}

bool has_several_nodes(std::string_view resources) {
  const std::size_t at = resources.find("node=");
  return at != std::string_view::npos && resources.substr(at, resources.find(',', at) - at) != "node=1";
}

struct Job {
  double seconds = -1;
  GpusByType gpus;
  std::optional<double> start;
  double joules = 0;
  bool has_several_nodes = false;
  // Its steps cover the same nodes at the same time, so these stand in only if it has no energy of its own.
  double joules_of_launched_steps = 0;
  double joules_of_longest_shell = 0;  // .batch, .extern or .interactive

  [[nodiscard]] double gpu_count() const {
    double all = 0;
    for (const auto& [type, count] : gpus) all += count;
    return all;
  }

  [[nodiscard]] double energy() const {
    return (joules > 0 ? joules : std::max(joules_of_launched_steps, joules_of_longest_shell)) /
           kJoulesInKilowattHour;
  }
};

class SacctReader final : public LogReader {
 public:
  using LogReader::LogReader;

  void read(LogTable& table) override {
    id_ = table.column({"JobID", "JobIDRaw"});
    cluster_ = table.column({"Cluster"});
    state_ = table.column({"State"});
    attempt_ = table.column({"Start", "Submit"});
    const std::string keyed_by =
        lowercase(header_of(table, id_) + header_of(table, cluster_) + header_of(table, attempt_));
    if (!keyed_by_.empty() && keyed_by != keyed_by_) {
      throw InputError("its columns are not those of the first export, so a job that is in both would count twice",
                       "export both with the same --format", table.reader().place());
    }
    keyed_by_ = keyed_by;
    start_ = table.times(table.column({"Start"}));
    end_ = table.column({"End"});
    elapsed_ = table.column({"Elapsed"});
    seconds_ = table.numbers({"ElapsedRaw"}, "s");
    resources_ = table.column({"AllocTRES", "AllocGRES"});
    joules_ = table.numbers({"ConsumedEnergyRaw", "ConsumedEnergy"}, "J");
    if (!(elapsed_ || seconds_ || (start_ && end_)) || !(resources_ || joules_)) {
      throw InputError(fmt::format("it has no column for {}",
                                   resources_ || joules_ ? "how long each job ran" : "each job's GPUs or energy"),
                       "export with sacct -P --format=JobID,Start,Elapsed,State,AllocTRES,ConsumedEnergyRaw",
                       table.reader().place());
    }
    table.for_each_row([&] { read_row(table); });
  }

  LogSummary finish() override {
    jobs_.settle_all();
    LogSummary& found = summary();
    const double hours = found.gpu_hours();
    if (!(hours > 0 || found.energy > 0))
      throw InputError("no job has used a GPU or has any energy",
                       "check the jobs that were exported, and that AllocTRES has gres/gpu");
    found.weighing = found.unmetered_gpu_hours > 0 ? by_hours_ : by_energy_;
    found.counted = counted(job_count_, "job");
    found.about_energy = "It is that of whole nodes, and so too much for a job that shared one.";
    found.about_hours = "Each job's elapsed time, times the GPUs that it held, whether or not it succeeded.";
    if (hours_left_out_ > 0) {
      found.leaves_out = fmt::format("{:.4g} hours of jobs with no GPU and no metered energy", hours_left_out_);
      found.remarks.add("it leaves out " + found.leaves_out);
    }
    const double metered_hours = hours - found.unmetered_gpu_hours;
    if (found.energy > 0 && 1000 * found.energy < logs_guide().least_watts_per_gpu * metered_hours) {
      found.remarks.add(fmt::format(
          "its energy comes to only {:.0f} W for each GPU, so Slurm's meter probably leaves the GPUs out, as RAPL "
          "does; if so, export it with no energy column",
          1000 * found.energy / metered_hours));
    }
    return std::move(found);
  }

 private:
  void read_row(LogTable& table) {
    const TableReader& reader = table.reader();
    if (reader.delimiter() == '|' && reader.cells_written() != reader.header().size()) {
      throw InputError(
          fmt::format("this row has {} cells, but the header has {}", reader.cells_written(),
                      reader.header().size()),
          "if a job's name has a | in it, export it without JobName; if the row was cut off, remove it");
    }
    const std::string& id = table.text(id_);
    if (id.empty() || !is_digit(id[0]))
      throw InputError(quoted_text(id) + " is not a job's id", "correct or remove the row");
    const std::size_t dot = id.find_first_of(id.find('[') == std::string::npos ? ".," : ".");
    dot == std::string::npos ? read_job(table) : read_step(table, dot);
  }

  /// Exports that overlap give a job twice. One that was requeued is given once for each time that it ran.
  void read_job(LogTable& table) {
    const std::string& state = table.text(state_);
    const bool was_requeued =
        state == "REQUEUED" || state == "PREEMPTED" || state == "NODE_FAIL" || state == "RESIZING";
    const double seconds = seconds_of(table);
    last_id_ = table.text(id_);
    last_job_ = nullptr;
    if (seconds == 0) return;
    Job& job = jobs_[last_id_ + "|" + table.text(cluster_) + "|" + table.text(attempt_) +
                     (was_requeued && !attempt_ ? std::to_string(seconds) : "")];
    if (job.seconds >= 0) summary().remarks.add_row(table, "repeat a job, which is counted once");
    if (state == "RUNNING") summary().remarks.add_row(table, "are of jobs that were still running");
    if (seconds < job.seconds) return;
    job = {seconds, gpus_in(table.text(resources_)), time_if_any(table, start_), joules_of(table),
           has_several_nodes(table.text(resources_))};
    if (std::ranges::any_of(job.gpus, [](const auto& entry) { return is_slice(entry.first); }))
      summary().remarks.add_row(table, "held slices of a GPU, each of which is counted as a whole one");
    const double gpus = job.gpu_count();
    if (gpus > 0 && job.joules > logs_guide().most_watts_per_gpu * gpus * seconds)
      summary().remarks.add_row(
          table, "have more energy than their GPUs could draw, from a shared node or a faulty meter");
    last_job_ = &job;
  }

  void read_step(LogTable& table, std::size_t dot) {
    const std::string& id = table.text(id_);
    if (last_job_ == nullptr || id.compare(0, dot, last_id_) != 0) return;
    if (dot + 1 < id.size() && is_digit(id[dot + 1])) {
      last_job_->joules_of_launched_steps += joules_of(table);
    } else if (!last_job_->has_several_nodes || id.ends_with("extern")) {  // the others are on one node
      last_job_->joules_of_longest_shell = std::max(last_job_->joules_of_longest_shell, joules_of(table));
    }
  }

  double seconds_of(LogTable& table) {
    if (seconds_) return table.number(seconds_).value_or(0);
    if (elapsed_) {
      if (const std::optional<double> seconds = read_elapsed(table.text(elapsed_))) return *seconds;
      throw InputError(quoted_text(table.text(elapsed_)) + " is not an elapsed time",
                       "write it as 1-12:00:00, or export ElapsedRaw");
    }
    const auto is_unset = [&](const LogColumn& column) {
      return table.text(column) == "Unknown" || table.text(column) == "None";
    };
    if (!is_unset(start_) && is_unset(end_))
      summary().remarks.add_row(table, "are of jobs with no end, and are left out");
    if (is_unset(start_) || is_unset(end_)) return 0;
    const double start = table.time(start_);
    const double seconds = table.time(end_) - start;
    if (seconds < 0) throw InputError("the job ends before it starts", "export Elapsed too");
    return seconds;
  }

  /// Slurm writes 0, or one of its marks for no value, where it has no meter. Its K and M are powers of 1,000.
  double joules_of(LogTable& table) {
    constexpr double kLeastMark = 1e19;
    constexpr std::string_view kMultipliers = "KMGTP";
    const std::string& cell = table.text(joules_);
    if (const std::size_t power = cell.empty() ? std::string_view::npos : kMultipliers.find(cell.back());
        power != std::string_view::npos) {
      if (const std::optional<double> number = plain_number(std::string_view(cell).substr(0, cell.size() - 1));
          number >= 0)
        return number.value_or(0) * std::pow(1000.0, static_cast<double>(power + 1));
    }
    constexpr std::size_t kGroup = 3;
    if (const std::size_t point = cell.find('.'); point <= kGroup && cell.size() == point + 1 + kGroup) {
      throw InputError("in " + quoted_text(cell) + ", '.' could mark decimals or thousands",
                       "use the file as sacct wrote it");
    }
    const double joules = table.number(joules_).value_or(0);
    return joules >= kLeastMark || cell == "4294967294" || cell == "4294967295" ? 0 : joules;
  }

  void settle(const Job& job) {
    LogSummary& found = summary();
    const double hours = job.seconds / kSecondsInHour;
    const double gpu_hours = job.gpu_count() * hours;
    for (const auto& [type, count] : job.gpus) found.gpu_hours_by_chip[type] += count * hours;
    found.energy += job.energy();
    (job.energy() > 0 || gpu_hours > 0 ? found.tracked_hours : hours_left_out_) += hours;
    if (job.energy() == 0) found.unmetered_gpu_hours += gpu_hours;
    ++job_count_;
    if (!job.start) return;
    const double end = *job.start + job.seconds;
    found.span.include(*job.start);
    found.span.include(end);
    by_energy_.add(weigh(*job.start, end, job.energy()));
    by_hours_.add(weigh(*job.start, end, gpu_hours));
  }

  LogColumn id_, cluster_, state_, attempt_, start_, end_, elapsed_, seconds_, resources_, joules_;
  Recent<Job> jobs_{[this](const Recent<Job>::Batch& batch) {
    for (const auto& [key, job] : batch) settle(job);
  }};
  std::string keyed_by_;
  std::string last_id_;
  Job* last_job_ = nullptr;  // its steps follow it
  Weighing by_energy_;
  Weighing by_hours_;
  double hours_left_out_ = 0;
  std::uint64_t job_count_ = 0;
};

}  // namespace

constexpr LogKind kSacct{"Slurm",
                         [](const Row& row) {
                           return row.size() > 1 && has_header(row, {"jobid", "jobidraw"});
                         },
                         make_reader<SacctReader>};

}  // namespace giveortake

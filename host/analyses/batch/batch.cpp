// One run for each row of a table. A row is read, run and spooled before the next, so none stays in memory.
#include <set>

#include "host/analyses/analysis.hpp"
#include "host/analyses/batch/journal.hpp"
#include "host/analyses/batch/row_sources.hpp"
#include "host/analyses/batch/rows.hpp"
#include "host/results/checksum.hpp"
#include "scenarios/layers/guide.hpp"
#include "scenarios/layers/toml.hpp"

namespace giveortake {
namespace {

Checksum checksum_of(const std::string& toml, const Settings& settings) {
  Checksum checksum;
  checksum.add(version()).add(toml);
  for (const auto& [option, text] : settings.recorded()) checksum.add(option).add(text);
  return checksum;
}

/// Of everything that a batch's shards must have in common.
std::uint64_t identity_of(const Scenario& scenario, const Request& request, const RowSources& sources) {
  Checksum checksum = checksum_of(write_toml(scenario), request.settings).add(request.table.text);
  sources.add_to(checksum, scenario);
  for (std::size_t i = 0; request.table.frame && i < request.table.frame->header.size(); ++i) {
    checksum.add(request.table.frame->header[i]);
    for (const Frame::Cell& cell : request.table.frame->columns[i])
      checksum.add(std::visit([](const auto& value) { return key_text(value); }, cell));
  }
  std::vector<std::string> mappings;
  for (const ColumnMapping& mapping : request.columns) mappings.push_back(mapping.header + "=" + mapping.name);
  return checksum.add(std::to_string(request.changes.as_of.value_or(0)))
      .add(listed(mappings))
      .add(listed(request.carry))
      .value();
}

Changes laid_over(Changes changes, const Changes& row) {
  for (const std::string& layer : row.with) {
    // A layer is laid once, so one that the call named too must leave its place to the row's.
    std::erase(changes.with, layer);
    changes.with.push_back(layer);
  }
  changes.set.insert(changes.set.end(), row.set.begin(), row.set.end());
  if (row.as_of) changes.as_of = row.as_of;
  changes.year_is_a_record = true;
  return changes;
}

Result for_a_table(const Result& whole) {
  Result slim{{.samples = whole.samples,
               .precision = whole.precision,
               .evidence = whole.evidence,
               .warnings = whole.warnings}};
  slim.interval = whole.interval;
  for (const auto& [name, output] : whole.outputs) {
    slim.outputs.emplace_back(name, OutputResult{.unit = output.unit,
                                                 .yes_or_no = output.yes_or_no,
                                                 .mean = output.mean,
                                                 .invalid = output.invalid,
                                                 .may_vary = output.may_vary,
                                                 .interval = output.interval});
    slim.outputs.back().second.quantiles.emplace_back(0.5, output.median());
  }
  return slim;
}

class BatchRunner {
 public:
  explicit BatchRunner(Request request)
      : request_(std::move(request)),
        scenario_(check_scenario(resolve(request_.scenario, request_.changes, request_.resolver), nullptr, true)
                      .scenario) {
    request_.keep_samples = false;
    options_for(scenario_, request_);  // so that a mistake in them is not every row's
    std::uint64_t index = 0;
    notes_ = read_runs(request_, scenario_, [&](const RowAsRead& row) {
      rows_ += is_ours(index++) ? 1 : 0;
      sources_.note(row.changes);
    });
    if (request_.resume && request_.journal.empty() && !request_.dry_run) {
      throw InputError("finished rows are kept beside a file, and none is named",
                       "give the same -o or --csv as before", {"--resume"});
    }
  }

  [[nodiscard]] std::vector<std::string> files_read() const {
    std::vector<std::string> paths = scenario_.files_read;
    paths.push_back(request_.table.path);
    paths.insert(paths.end(), sources_.tables().begin(), sources_.tables().end());
    return paths;
  }

  [[nodiscard]] Batch with_no_rows() const {
    return {.title = scenario_.title,
            .table = request_.table.origin,
            .unused_columns = notes_.unused,
            .shard = request_.shard,
            .identity = identity_of(scenario_, request_, sources_),
            .is_rehearsal = request_.dry_run,
            .warnings = notes_.warnings};
  }

  /// A row that cannot run gets an error, and the rest go on.
  Batch run_all(Engine& engine, const Observer& observer) {
    if (!request_.journal.empty() && !request_.dry_run) journal_.emplace(request_.journal, request_.resume);
    Batch batch = with_no_rows();
    std::uint64_t index = 0;
    read_runs(request_, scenario_, [&](RowAsRead read) {
      if (!is_ours(index++)) return;
      BatchRow& row = read.described;
      try {
        if (row.error.empty()) row.result = result_of(prepare_row(read.changes, row), engine, observer);
      } catch (const InputError& error) {
        row.error = error.with_hint();
      }
      batch.rows.push_back(row);
      if (observer.progress && row.result)
        observer.progress({"rows", static_cast<double>(batch.rows.size()) / rows_,
                           rows_ * static_cast<double>(row.result->samples)});
    });
    return batch;
  }

  void discard_journal() {
    if (journal_) journal_->discard();
  }

 private:
  /// A shard takes every `count`-th.
  [[nodiscard]] bool is_ours(std::uint64_t row) const {
    const ShardNumber shard = request_.shard.value_or(ShardNumber{});
    return row % shard.count == shard.number - 1;
  }

  /// Unlike --set, a cell may go unused: where a row gives a result, what that is made from does not matter.
  Prepared prepare_row(const Changes& changes, BatchRow& row) const {
    Scenario scenario = resolve(request_.scenario, laid_over(request_.changes, changes), request_.resolver);
    const std::map<std::string, Place> assigned = std::exchange(scenario.assigned, {});
    Prepared prepared = prepare(std::move(scenario), request_);
    std::set<std::string> dates;
    for (const Input& input : prepared.model.inputs) {
      if (!input.used && assigned.contains(input.name())) row.ignored.push_back(input.name());
      if (input.used && input.unit.has_factor(batch_guide().dated_unit))
        dates.insert(input.declared.text(Quantity::Key::kDate));
    }
    dates.erase("");
    row.price_date = listed(std::vector(dates.begin(), dates.end()));
    return prepared;
  }

  std::optional<Result> result_of(Prepared row, Engine& engine, const Observer& observer) {
    if (request_.dry_run) return std::nullopt;
    if (observer.cancel != nullptr && *observer.cancel) throw Cancelled();
    const bool is_slim = request_.needs_only_table;
    std::string toml = write_toml(row.model.scenario);
    // So that a row is never taken up from a journal that kept less of it.
    const std::uint64_t key = checksum_of(toml, request_.settings).add(is_slim ? "slim" : "whole").value();
    std::optional<Result> result = journal_ ? journal_->find(key) : std::nullopt;
    if (!result) {
      row.options.work_factor = rows_;  // a GPU's start-up is paid once
      result =
          is_slim ? for_a_table(propagate(row, engine, {observer.cancel})) : run(row, engine, {observer.cancel});
      result->scenario.clear();                                       // the key stands for it
      for (auto& [name, output] : result->outputs) output.bins = {};  // they would outweigh the rest of a row
      if (journal_) journal_->add(key, *result);
    }
    if (!is_slim) result->scenario = std::move(toml);
    return result;
  }

  Request request_;
  Scenario scenario_;
  TableNotes notes_;
  RowSources sources_;
  double rows_ = 0;
  std::optional<Journal> journal_;
};

Plan plan_batch(const Request& request) {
  const auto runner = std::make_shared<BatchRunner>(request);
  return {
      runner->files_read(),
      [runner](Engine& engine, const Observer& observer) { return answer_of(runner->run_all(engine, observer)); },
      [runner] { runner->discard_journal(); }, [runner](Engine&) { return answer_of(runner->with_no_rows()); }};
}

}  // namespace

AnalysisDeclaration declare_batch() {
  using namespace option_groups;
  return {"batch",
          "One run for each row of a table",
          {"scenario", "table"},
          2,
          {"column", "carry", "dry_run", "resume", kSampling, kSensitivity, kProcessor, "shard", "interval"},
          plan_batch,
          {[] { return answer_of(Batch()); }}};
}

}  // namespace giveortake

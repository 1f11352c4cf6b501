#include "host/analyses/batch/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "host/results/checksum.hpp"
#include "scenarios/layers/toml.hpp"

namespace giveortake {
namespace {

/// Of the options that change a figure; the processor does not.
Checksum checksum_of(const Scenario& scenario, const Settings& settings) {
  Checksum checksum;
  checksum.add(version()).add(write_toml(scenario));
  for (const auto& [option, value] : settings) {
    if (option != "device" && option != "threads" && option != "draw_on") checksum.add(option).add(value.text);
  }
  return checksum;
}

Changes changes_for(const TableOfRuns::Row& row, Changes changes) {
  for (const std::string& layer : row.read.with) {
    // A layer is laid once, so one that the call named too must leave its place to the row's.
    std::erase_if(changes.with, [&](const std::string& other) { return other == layer; });
    changes.with.push_back(layer);
  }
  changes.set.insert(changes.set.end(), row.read.set.begin(), row.read.set.end());
  if (row.as_of) changes.as_of = row.as_of;
  return changes;
}

/// Unlike --set, a cell may go unused: where a row gives hours, its FLOPs do not matter.
Prepared prepare_row(const TableOfRuns::Row& source, const Request& request, BatchRow& row) {
  Scenario scenario = resolve(request.scenario, changes_for(source, request.changes));
  const std::map<std::string, Place> assigned = std::exchange(scenario.assigned, {});
  Prepared prepared = prepare(std::move(scenario), request);
  std::set<std::string> dates;
  for (const Input& input : prepared.model.inputs) {
    if (!input.used && assigned.contains(input.name())) row.ignored.push_back(input.name());
    if (input.used && input.unit.has_factor("USD")) dates.insert(input.declared.text(Quantity::Key::kDate));
  }
  dates.erase("");
  row.price_date = listed(std::vector(dates.begin(), dates.end()));
  return prepared;
}

Result for_a_table(const Result& whole) {
  Result slim{.samples = whole.samples,
              .precision = whole.precision,
              .interval = whole.interval,
              .warnings = whole.warnings};
  slim.outputs.reserve(whole.outputs.size());
  for (const auto& [name, output] : whole.outputs) {
    slim.outputs.emplace_back(
        name,
        OutputResult{
            .unit = output.unit, .mean = output.mean, .interval = output.interval, .histogram = {"", {}, {}}});
    slim.outputs.back().second.quantiles.emplace_back("0.5", output.quantiles["0.5"]);
  }
  return slim;
}

/// A row costs its result, and the copies made in writing it. The sizes are rounded up from the growth of
/// peak memory with rows, for models of 1 to 40 inputs and 1 to 20 outputs.
void require_room(const PreparedBatch& prepared, const Model& model) {
  const std::size_t outputs = model.outputs.size();
  const std::size_t inputs = model.inputs.size();
  const std::size_t each = prepared.table_only
                               ? 3000 + 1200 * outputs
                               : 20'000 + 4000 * inputs + (30'000 + 2500 * model.sources.size()) * outputs;
  const auto needed = static_cast<double>(prepared.table.rows.size() * each);
  if (needed <= usable_memory()) return;
  throw InputError(
      fmt::format("{} rows need about {:.3g} GB of memory, and {:.3g} GB can be used", prepared.table.rows.size(),
                  needed / 1e9, usable_memory() / 1e9),
      prepared.table_only ? "split the table" : "ask for --csv alone, which needs far less, or split the table",
      {prepared.batch.table});
}

template <class Run>
Batch for_each_row(const PreparedBatch& prepared, Run run_row) {
  Batch batch = prepared.batch;
  for (const TableOfRuns::Row& source : prepared.table.rows) {
    BatchRow& row = batch.rows.emplace_back(source.read);
    if (source.as_of) row.set.push_back(fmt::format("as_of={}", *source.as_of));
    if (!row.error.empty()) continue;
    try {
      row.result = run_row(prepare_row(source, prepared.request, row), batch.rows.size() - 1);
    } catch (const InputError& error) {
      row.error = error.with_hint();
    }
  }
  return batch;
}

}  // namespace

PreparedBatch prepare_batch(const Request& request, const Document& table, const TableOptions& options,
                            std::optional<ShardNumber> share) {
  const Scenario scenario = check_scenario(resolve(request.scenario, request.changes), nullptr, true).scenario;
  Options checked;
  apply_settings(scenario.run, checked);
  apply_settings(request.settings, checked);

  PreparedBatch prepared{
      request, read_runs(table, scenario, options), {scenario.title, table.origin}, scenario.files_read};
  prepared.request.keep_samples = false;
  prepared.files_read.push_back(table.path);
  prepared.batch.unused_columns = prepared.table.unused_columns;
  prepared.batch.share = share;
  Checksum identity = checksum_of(scenario, request.settings)
                          .add(table.text)
                          .add(std::to_string(request.changes.as_of.value_or(0)));
  prepared.batch.identity = identity.add(listed(options.columns)).add(listed(options.carry)).value();
  if (share)
    std::erase_if(prepared.table.rows,
                  [&, index = 0U](const auto&) mutable { return index++ % share->count != share->number - 1; });
  return prepared;
}

Batch rehearse_batch(const PreparedBatch& prepared) {
  return for_each_row(prepared, [](const Prepared&, std::size_t) { return std::nullopt; });
}

Batch run_batch(const PreparedBatch& prepared, Engine& engine, const Observer& observer, Journal* journal) {
  require_room(prepared,
               check_scenario(resolve(prepared.request.scenario, prepared.request.changes), nullptr, true));
  const auto rows = static_cast<double>(prepared.table.rows.size());
  return for_each_row(prepared, [&](Prepared row, std::size_t index) {
    const std::uint64_t key =
        checksum_of(row.model.scenario, prepared.request.settings).value() + (prepared.table_only ? 1 : 0);
    std::optional<Result> result = journal != nullptr ? journal->find(key) : std::nullopt;
    if (result) {
      if (!prepared.table_only) result->scenario = write_toml(row.model.scenario);
      return result;
    }
    row.options.work_factor = rows;  // a GPU's start-up is paid once
    result = prepared.table_only ? for_a_table(propagate(row, engine, {observer.cancel}))
                                 : run(row, engine, {observer.cancel});
    if (journal != nullptr) journal->add(key, *result);
    if (observer.progress)
      observer.progress(
          {"rows", static_cast<double>(index + 1) / rows, rows * static_cast<double>(result->samples)});
    return result;
  });
}

}  // namespace giveortake

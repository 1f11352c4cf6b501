#include "host/views/text/batch_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "host/views/csv.hpp"
#include "host/views/wording/format.hpp"
#include "host/views/wording/sentence.hpp"

namespace giveortake {
namespace {

/// Those of any row, in order of first appearance.
std::vector<std::string> outputs_of(const Batch& batch) {
  std::vector<std::string> names;
  for (const BatchRow& row : batch.rows) {
    if (!row.result) continue;
    for (const auto& [name, output] : row.result->outputs) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

std::string count_line(const Batch& batch, const char* verb) {
  const auto refused = static_cast<std::size_t>(
      std::ranges::count_if(batch.rows, [](const BatchRow& row) { return !row.error.empty(); }));
  return fmt::format(
      "{} of {} rows {}{}.", batch.rows.size() - refused, batch.rows.size(), verb,
      batch.share ? fmt::format(", in shard {} of {}", batch.share->number, batch.share->count) : "");
}

}  // namespace

std::string render_batch(const Batch& batch) {
  constexpr std::size_t kMostShown = 2;
  std::vector<std::string> outputs = outputs_of(batch);
  outputs.resize(std::min(outputs.size(), kMostShown));
  Table table(std::string(outputs.size() + 3, 'l'));
  std::vector<std::string> header{"name"};
  header.insert(header.end(), outputs.begin(), outputs.end());
  header.insert(header.end(), {"prices of", "fell back on the scenario"});
  table.add_row(header);
  std::string legend;
  for (const BatchRow& row : batch.rows) {
    if (!row.result) continue;
    std::vector<std::string> cells{shortened(row.name, 28)};
    for (const std::string& name : outputs) {
      const OutputResult* output = row.result->outputs.find(name);
      cells.push_back(output != nullptr ? with_interval(output->unit, output->quantiles["0.5"], output->interval)
                                        : "");
    }
    cells.insert(cells.end(), {row.price_date, listed(row.fell_back, ", ")});
    table.add_row(cells);
    legend =
        fmt::format(" Each figure is a median, with its {:g}% interval. --csv, --json and -o give every output.",
                    100 * row.result->interval);
  }
  return wrapped(batch.title) + (legend.empty() ? "" : table.str()) + wrapped(count_line(batch, "ran") + legend);
}

std::string render_rehearsal(const Batch& batch) {
  std::string text;
  for (const BatchRow& row : batch.rows) {
    if (!row.error.empty()) continue;
    text += wrapped(fmt::format("line {}: {}", row.line, row.name));
    const auto add = [&](const char* heading, const std::vector<std::string>& items) {
      if (!items.empty()) text += wrapped(heading + listed(items, ", "), "    ", "      ");
    };
    add("with ", row.with);
    add("set ", row.set);
    add("fell back on the scenario for ", row.fell_back);
    add("has no use for ", row.ignored);
    if (!row.price_date.empty()) add("prices of ", {row.price_date});
  }
  return text + count_line(batch, "would run") + "\n";
}

std::string render_batch_faults(const Batch& batch) {
  // Rows share their seed and most of their model, so one warning repeated would bury the errors.
  std::map<std::string_view, std::size_t> rows_warned;
  for (const BatchRow& row : batch.rows) {
    if (!row.result) continue;
    for (const std::string& warning : row.result->warnings) ++rows_warned[warning];
  }
  std::string text;
  for (const BatchRow& row : batch.rows) {
    const auto add = [&](const char* kind, const std::string& message) {
      text += printable(fmt::format("{}:{}: {}: {}: {}", batch.table, row.line, kind, row.name, message)) + "\n";
    };
    if (!row.error.empty()) add("error", row.error);
    if (!row.result) continue;
    for (const std::string& warning : row.result->warnings) {
      const std::size_t rows = std::exchange(rows_warned[warning], 0);
      if (rows > 0) add("warning", rows == 1 ? warning : fmt::format("{} (in {} rows)", warning, grouped(rows)));
    }
  }
  if (!batch.unused_columns.empty())
    text += printable("warning: these columns were not used: " + listed(batch.unused_columns)) + "\n";
  return text;
}

std::string batch_as_csv(const Batch& batch) {
  const std::vector<std::string> outputs = outputs_of(batch);
  std::vector<CsvCell> header{"name", "line"};
  for (std::size_t i = 0; !batch.rows.empty() && i < batch.rows[0].carried.size(); ++i)
    header.emplace_back(batch.rows[0].carried.at(i).first);
  for (const std::string& name : outputs) {
    for (const char* part : {"_median", "_low", "_high", "_mean", "_unit"}) header.emplace_back(name + part);
  }
  header.insert(header.end(), {"interval", "price_date", "fell_back", "ignored", "warnings", "error"});
  std::string text = csv_line(header);
  for (const BatchRow& row : batch.rows) {
    std::vector<CsvCell> cells{row.name, std::to_string(row.line)};
    for (const auto& [name, cell] : row.carried) cells.emplace_back(cell);
    for (const std::string& name : outputs) {
      const OutputResult* output = row.result ? row.result->outputs.find(name) : nullptr;
      if (output == nullptr) cells.resize(cells.size() + 5);
      if (output != nullptr)
        cells.insert(cells.end(), {output->quantiles["0.5"], output->interval.low, output->interval.high,
                                   output->mean, output->unit});
    }
    cells.insert(cells.end(),
                 {row.result ? row.result->interval : kNaN, row.price_date, listed(row.fell_back, ", "),
                  listed(row.ignored, ", "), row.result ? listed(row.result->warnings, ", ") : "", row.error});
    text += csv_line(cells);
  }
  return text;
}

std::string render_verification(const Verification& verification) {
  std::string text = verification.agrees ? "It agrees.\n" : "It does not agree.\n";
  for (const std::string& difference : verification.differences) text += wrapped(difference, "  - ", "    ");
  if (verification.figures == 0) return text;
  return text +
         wrapped(fmt::format("{} figures were compared, to a tolerance of {:g} of each one's scale; {}. It was "
                             "made on {}, and run again on {}.",
                             grouped(verification.figures), verification.tolerance,
                             verification.largest_difference == 0 && verification.agrees
                                 ? "all are identical"
                                 : fmt::format("the largest difference is {:.1g}", verification.largest_difference),
                             verification.stored_on, verification.run_on));
}

}  // namespace giveortake

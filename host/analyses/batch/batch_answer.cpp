#include "host/analyses/batch/batch_answer.hpp"

#include "base/records/json.hpp"
#include "host/analyses/run_answer.hpp"
#include "host/views/html/report.hpp"
#include "host/views/text/batch_page.hpp"

namespace giveortake {
namespace {

void write_row(JsonWriter& json, const BatchRow& row) {
  constexpr std::array kOfResult{"samples", "seed", "precision", "warnings", "inputs", "outputs"};
  json.object([&] {
    json.members(ref_to(row),
                 [&](std::string_view key) { return key != "result" && (key != "error" || !row.error.empty()); });
    if (row.result)
      json.members(ref_to(*row.result),
                   [&](std::string_view key) { return std::ranges::count(kOfResult, key) > 0; });
  });
}

}  // namespace

std::optional<Provenance> BatchAnswer::provenance() const {
  std::optional<Provenance> first;
  for (const BatchRow& row : found_.rows) {
    if (row.result && !first) first = *row.result;
    if (row.result && row.result->precision != first->precision) first->precision = "mixed";
  }
  return first;
}

void BatchAnswer::print(Page::Form form, const Sink& sink) const { print_batch(found_, form, sink); }
void BatchAnswer::print_faults(const Sink& sink) const { print_batch_faults(found_, sink); }
void BatchAnswer::write_table(const RowSink& sink) const { write_batch_table(found_, sink); }
void BatchAnswer::write_summary(const Sink& sink) const {
  JsonWriter(sink, JsonWriter::Style::kOneLine).value(record());
}

bool BatchAnswer::has_refusals() const {
  for (const BatchRow& row : found_.rows) {
    if (!row.error.empty()) return true;
  }
  return false;
}

void BatchAnswer::write_json(const Sink& sink) const {
  JsonWriter json(sink, JsonWriter::Style::kPrinted);
  json.object([&] {
    json.members(record(), [](std::string_view key) { return key != "identity" && key != "rows"; });
    json.key("rows").list([&] {
      for (const BatchRow& row : found_.rows) write_row(json, row);
    });
  });
}

std::string BatchAnswer::report(Engine& /*engine*/, const Observer& /*observer*/) const {
  Page faults(Page::Form::kHtml);
  print_faults([&](std::string_view line) { faults.add_item(std::string(line)); });
  return report_page(found_.title, text(Page::Form::kHtml) + faults.str());
}

void BatchAnswer::repeat(const Repetition& repetition) const {
  for (BatchRow row : found_.rows) {
    Repetition of_row = repetition;
    of_row.compare = [&](const Answer& stored, const Answer& again, const std::string&) {
      repetition.compare(stored, again, row.name);
    };
    if (row.result) RunAnswer(std::move(*row.result)).repeat(of_row);
  }
}

}  // namespace giveortake

#include "host/analyses/answer.hpp"

#include "base/records/json.hpp"
#include "base/text.hpp"
#include "host/analyses/analysis.hpp"
#include "host/results/tabulation.hpp"
#include "host/views/html/report.hpp"

namespace giveortake {

void Answer::print_faults(const Sink& sink) const {
  for (const std::string& warning : provenance().value_or(Provenance{}).warnings)
    sink("warning: " + printable(warning) + "\n");
}

void Answer::write_json(const Sink& sink) const { JsonWriter(sink, JsonWriter::Style::kPrinted).value(record()); }

void Answer::write_table(const RowSink& sink) const { write_long_table(Tabulation(record()).whole(), sink); }

std::string Answer::report(Engine& /*engine*/, const Observer& /*observer*/) const {
  const Provenance made = provenance().value();
  return report_page(made.title, warnings_html(made.warnings) + text(Page::Form::kHtml) +
                                     reproduction_html(made.scenario, command_for(kind(), made), ""));
}

Chart Answer::chart(const ChartChoice& choice) const {
  if (result() == nullptr) {
    throw InputError(std::string("this is the answer of '") + kind() + "', which has no charts",
                     "'giveortake show' prints it; 'run', 'compare' and the commands for tables give charts");
  }
  return require_chart(*result(), choice.of.value_or(result()->leading_output()),
                       choice.kind.value_or(chart_kinds()[0]));
}

void Answer::repeat(const Repetition& repetition) const {
  const Plan plan = analysis_named(kind()).plan(request_again(provenance().value(), repetition.processor));
  repetition.compare(*this, *plan.run(repetition.engine, repetition.observer), "");
}

const Result& Answer::one_run() const {
  const Result* found = as<Result>();
  if (found == nullptr || found->comparison) {
    throw InputError(std::string("a statement is about one whole run, and this is the answer of '") +
                         (found == nullptr ? kind() : "compare") + "'",
                     "use 'run'; for this one's tables, use --markdown or --latex");
  }
  return *found;
}

void Answer::write_csv(const Sink& sink) const {
  write_table([&](const std::vector<CsvCell>& cells) { sink(csv_line(cells)); });
}

std::string Answer::text(Page::Form form) const {
  return collected([&](const Sink& sink) { print(form, sink); });
}

std::string Answer::json() const {
  return collected([&](const Sink& sink) { write_json(sink); });
}

std::string command_for(const std::string& analysis, const Provenance& provenance) {
  std::string command = "giveortake " + analysis + " scenario.toml";
  for (const OptionHelp& option : analysis_named(analysis).offered()) {
    const std::string* text = provenance.settings.find(option.name);
    if (text == nullptr) continue;
    const bool is_operand = option.is_in(option_groups::kOperands);
    const bool is_plain =
        std::ranges::all_of(*text, [](char c) { return is_name_character(c) || c == ',' || c == '-'; });
    command += (is_operand ? " " : " " + option.flag() + " ") +
               (is_plain && !is_operand ? *text : "'" + replaced(*text, "'", R"('\'')") + "'");
  }
  return command;
}

}  // namespace giveortake

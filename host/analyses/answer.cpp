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

void Answer::repeat(const Repetition& repetition) const {
  const Plan plan = analysis_named(kind()).plan(request_again(provenance().value(), repetition.processor));
  repetition.compare(*this, *plan.run(repetition.engine, repetition.observer), "");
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
    command += option.is_in(option_groups::kOperands) ? " '" + replaced(*text, "'", R"('\'')") + "'"
                                                      : " " + option.flag() + " " + *text;
  }
  return command;
}

}  // namespace giveortake

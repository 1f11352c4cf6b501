#include "host/views/text/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "host/views/text/indices.hpp"
#include "host/views/text/run_screen.hpp"
#include "host/views/wording/format.hpp"
#include "host/views/wording/sentence.hpp"

namespace giveortake {
namespace {

using Rows = std::vector<Page::Row>;

std::string figure(const OutputResult& output) {
  return with_interval(output.unit, output.quantiles["0.5"], output.interval);
}

std::string exact_or(const std::string& unit, double value, const char* otherwise) {
  return std::isnan(value) ? otherwise : Amounts(unit, value).exact(value);
}

std::string described(const ScopeResult& scope) {
  return scope.title + (scope.leaves_out.empty() ? "" : " (leaves out " + scope.leaves_out + ")");
}

std::string chance(const Ratio& ratio, std::uint64_t samples) {
  if (ratio.constant) return ratio.chance_a_exceeds_b > 0.5 ? "in every sample" : "in no sample";
  return "in " + replaced(replaced(share_of_samples(ratio.chance_a_exceeds_b, samples), " of the samples", ""),
                          " samples", "");
}

void add_distributions(const Result& result, Page& page) {
  Rows rows{{"output", fmt::format("A: median ({:g}% interval)", 100 * result.interval), "B"}};
  Named<std::vector<std::string>> scopes;  // each description, with its outputs
  for (const std::string& name : result.comparison->outputs) {
    const OutputResult& a = result.outputs["a." + name];
    const OutputResult& b = result.outputs["b." + name];
    rows.push_back({name, figure(a), figure(b)});
    std::string text = in_sentence(described(result.scope_of(b)));
    if (result.scope_of(a).leaves_out != result.scope_of(b).leaves_out)
      text = fmt::format("for A, {}; for B, {}", in_sentence(described(result.scope_of(a))), text);
    if (scopes.empty() || scopes.back().first != text) scopes.push_back({text, {}});
    scopes.back().second.push_back(name);
  }
  page.add_table(rows);
  for (const auto& [text, names] : scopes) {
    if (!text.empty()) page.add_item(listed(names) + ": " + text + ".");
  }
}

void add_readings(const Result& result, Page& page) {
  for (const auto& [name, reading] : result.comparison->readings) {
    if (name == "like_for_like" && reading.shared.empty()) continue;
    page.add_heading(reading.shared.empty()
                         ? "Independent: the assumptions of A say nothing about those of B"
                         : fmt::format("{}: the same percentile of {}",
                                       name == "as_asked" ? "As asked" : "Like for like", listed(reading.shared)));
    Rows rows{{"output", "A over B", "A exceeds B"}};
    for (const auto& [output, ratio] : reading.ratios)
      rows.push_back({output, with_interval("", ratio.median, ratio.interval), chance(ratio, result.samples)});
    page.add_table(rows);
  }
}

void add_differences(const Result& result, Page& page) {
  if (result.comparison->differences.empty()) return;
  page.add_heading("Where the published figures rest on different inputs");
  Rows rows{{"input", "A", "B", "meaning"}};
  for (const auto& [name, difference] : result.comparison->differences) {
    rows.push_back({name, exact_or(difference.unit, difference.a, "not stated"),
                    exact_or(difference.unit, difference.b, "not stated"), difference.label});
  }
  page.add_table(rows);
}

}  // namespace

void add_comparison(const Result& result, Page& page) {
  add_distributions(result, page);
  add_readings(result, page);
  add_differences(result, page);
}

void add_sources(const Named<InputResult>& inputs, Page& page) {
  Rows rows{{"input", "meaning", "value", "basis", "date", "source or reason"}};
  for (const auto& [name, input] : inputs) {
    const std::string evidence =
        input.source + (input.source.empty() || input.about.empty() ? "" : " - ") + input.about;
    if (input.used) rows.push_back({name, input.label, stated_value(input), input.basis, input.date, evidence});
  }
  page.add_heading("Assumptions");
  page.add_table(rows);
  page.add_paragraph("\"A to B\" is a 90% range. What is reported is taken on trust.");
}

std::string render_markdown(const Result& result) {
  Page page(Page::Form::kMarkdown);
  page.add_heading(result.title);
  page.add_paragraph(describe_what_if(result));
  if (!result.sentence.empty()) page.add_quotation(result.sentence);
  for (const std::string& scope : result.scopes_in_order()) {
    Rows rows{{"figure", "headline", "as published", fmt::format("median ({:g}% interval)", 100 * result.interval),
               "drivers"}};
    for (const auto& [name, output] : result.outputs) {
      if (output.scope != scope) continue;
      if (rows.size() == 1 && !scope.empty()) page.add_heading(described(result.scope_of(output)));
      rows.push_back({output.label.empty() ? name : output.label,
                      exact_or(output.unit, output.headline.value_or(Headline{}).value, ""),
                      exact_or(output.unit, output.as_published, ""), figure(output),
                      replaced(render_drivers(output), "Driven by ", "")});
    }
    page.add_table(rows);
    if (const ScopeResult* found = result.scopes.find(scope)) page.add_paragraph(found->note);
  }
  add_sources(result.inputs, page);
  page.add_paragraph(fmt::format("From {} samples, seed {}, by giveortake {}.", grouped(result.samples),
                                 result.seed, result.version));
  return page.str();
}

std::string render_comparison(const Result& result, Page::Form form) {
  Page page(form);
  page.add_heading(fmt::format("A: {}. B: {}.", result.comparison->a, result.comparison->b));
  page.add_paragraph(describe_what_if(result));
  if (!result.sentence.empty()) page.add_quotation(result.sentence);
  add_comparison(result, page);
  if (page.is_markdown()) add_sources(result.inputs, page);
  return page.str();
}

}  // namespace giveortake

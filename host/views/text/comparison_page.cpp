#include <fmt/format.h>

#include "base/text.hpp"
#include "host/views/text/render.hpp"
#include "host/views/wording/figures.hpp"
#include "host/views/wording/words.hpp"

namespace giveortake {
namespace {

std::string chance(const Ratio& ratio, std::uint64_t samples) {
  if (ratio.constant) return ratio.chance_a_exceeds_b > 0.5 ? "in every sample" : "in no sample";
  return "in " + short_share(ratio.chance_a_exceeds_b, samples);
}

/// In a terminal, by the name that options take.
std::string named(const Result& result, const std::string& output, const Page& page) {
  return page.is_html() ? result.outputs["a." + output].label_or(output) : output;
}

void add_distributions(const Result& result, Page& page) {
  Page::Rows rows{{"output", fmt::format("A: median ({:g}% interval)", 100 * result.interval), "B"}};
  Named<std::vector<std::string>> scopes;  // each description, with its outputs
  for (const std::string& name : result.comparison->outputs) {
    const OutputResult& a = result.outputs["a." + name];
    const OutputResult& b = result.outputs["b." + name];
    rows.push_back({named(result, name, page), figure(a, result.counted()), figure(b, result.counted())});
    if (a.prior && b.prior && (a.prior->informed || b.prior->informed))
      rows.push_back({"  before", figure_before(a), figure_before(b)});
    std::string text = in_sentence(described(result.scope_of(b)));
    if (result.scope_of(a).leaves_out != result.scope_of(b).leaves_out)
      text = fmt::format("for A, {}; for B, {}", in_sentence(described(result.scope_of(a))), text);
    if (scopes.empty() || scopes.back().first != text) scopes.push_back({text, {}});
    scopes.back().second.push_back(named(result, name, page));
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
    Page::Rows rows{{"output", "A over B", "A exceeds B"}};
    for (const auto& [output, ratio] : reading.ratios)
      rows.push_back({named(result, output, page), with_interval("", ratio.median, ratio.interval),
                      chance(ratio, result.evidence ? reading.samples : result.samples)});
    page.add_table(rows);
  }
}

void add_differences(const Result& result, Page& page) {
  if (result.comparison->differences.empty()) return;
  page.add_heading("Where the published figures rest on different inputs");
  Page::Rows rows{{"input", "A", "B", "meaning"}};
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

std::string render_comparison(const Result& result, Page::Form form) {
  Page page(form);
  page.add_heading(fmt::format("A: {}. B: {}.", result.comparison->a, result.comparison->b));
  page.add_paragraph(describe_what_if(result));
  const std::optional<Verdict>& claim = result.comparison->claim;
  if (claim) page.add_paragraph(verdict_line(*claim, claim->label, result.counted()));
  if (!result.sentence.empty()) page.add_quotation(result.sentence);
  if (claim) add_reading(*claim, page);
  add_comparison(result, page);
  add_evidence(result, result.inputs, page);
  if (page.is_for_paper()) add_sources(result.inputs, page);
  return page.str();
}

}  // namespace giveortake

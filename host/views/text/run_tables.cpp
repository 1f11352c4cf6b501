#include <fmt/format.h>

#include <cmath>

#include "host/views/text/render.hpp"
#include "host/views/wording/figures.hpp"
#include "host/views/wording/format.hpp"

namespace giveortake {

std::string exact_or(const std::string& unit, double value, const char* otherwise) {
  return std::isnan(value) ? otherwise : Amounts(unit, value).exact(value);
}

std::string described(const ScopeResult& scope) {
  return scope.title + (scope.leaves_out.empty() ? "" : " (leaves out " + scope.leaves_out + ")");
}

void add_sources(const Named<InputResult>& inputs, Page& page) {
  Page::Rows rows{{"input", "meaning", "value", "basis", "date", "source or reason"}};
  for (const auto& [name, input] : inputs) {
    const std::string evidence =
        input.source + (input.source.empty() || input.about.empty() ? "" : " - ") + input.about;
    if (input.used)
      rows.push_back({name, input.label, input.stated_value(), input.stated_basis(), input.date, evidence});
  }
  if (page.is_latex()) {  // a printed page has no room for six columns
    for (Page::Row& row : rows) {
      const auto both = [&](std::size_t main, std::size_t aside) {
        return row[main].empty() ? row[aside] : row[main] + (row[aside].empty() ? "" : " (" + row[aside] + ")");
      };
      row = {both(1, 0), row[2], both(3, 4), row[5]};
    }
  }
  page.add_heading("Assumptions");
  page.add_table(rows);
  page.add_paragraph("\"A to B\" is a 90% range. What is reported is taken on trust.");
}

std::string render_tables(const Result& result, Page::Form form) {
  Page page(form);
  page.add_heading(result.title);
  page.add_paragraph(describe_what_if(result));
  if (!result.sentence.empty()) page.add_quotation(result.sentence);
  for (const std::string& scope : result.scopes_in_order()) {
    Page::Rows rows{{"figure", "headline", "as published",
                     fmt::format("median ({:g}% interval)", 100 * result.interval), "drivers"}};
    if (result.evidence) rows[0].insert(rows[0].end() - 2, "before the evidence");
    for (const auto& [name, output] : result.outputs) {
      if (output.scope != scope) continue;
      if (rows.size() == 1 && !scope.empty()) page.add_heading(described(result.scope_of(output)));
      const std::string drivers = main_drivers(result, output);
      rows.push_back({result.label_of(name), exact_or(output.unit, output.headline.value_or(Headline{}).value, ""),
                      exact_or(output.unit, output.as_published, ""), figure(output, result.counted()),
                      output.sensitivity && drivers.empty() ? kNoDriver : drivers});
      if (result.evidence) rows.back().insert(rows.back().end() - 2, figure_before(output));
    }
    page.add_table(rows);
    if (const ScopeResult* found = result.scopes.find(scope)) page.add_paragraph(found->note);
  }
  add_evidence(result, result.inputs, page);
  add_sources(result.inputs, page);
  page.add_paragraph(fmt::format("From {} samples, seed {}, by giveortake {}.", grouped(result.samples),
                                 result.seed, result.version));
  return page.str();
}

}  // namespace giveortake

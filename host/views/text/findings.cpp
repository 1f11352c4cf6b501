#include "host/views/text/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "host/views/text/run_screen.hpp"
#include "host/views/text/tables.hpp"
#include "host/views/wording/format.hpp"
#include "host/views/wording/sentence.hpp"

namespace giveortake {
namespace {

using Rows = std::vector<Page::Row>;
constexpr std::size_t kMostRows = 16;

std::string where_it_falls(const Placing& placing, std::uint64_t samples) {
  const Amounts amounts(placing.unit, placing.median);
  if (placing.constant)
    return "Nothing here is uncertain, and the figure is " + amounts.exact(placing.median) + ".";
  const bool high = placing.share_below > 0.5;
  if (placing.verdict == verdicts::kConsistent)
    return "It is higher than " + share_of_samples(placing.share_below, samples) + ".";
  std::string share = share_of_samples(high ? 1 - placing.share_below : placing.share_below, samples);
  share[0] = static_cast<char>(std::toupper(share[0]));
  return share + (high ? " are that high." : " are lower.");
}

void add_reading(const Check& check, Page& page) {
  const Amounts amounts(check.unit, check.claim);
  std::string text = fmt::format("The claim, as read: {} = {}.", check.named, amounts.exact(check.claim));
  if (check.headline) {
    text += fmt::format(" That is {} figure of {}",
                        check.headline->by.empty() ? "the headline" : check.headline->by + "'s",
                        amounts.exact(check.headline->value));
    if (!check.scope.empty()) text += ", for this scope: " + in_sentence(check.scope);
    text += check.named == check.output
                ? "."
                : fmt::format(". So it is judged there, as {}, and not as {}.", check.output, check.named);
  }
  page.add_paragraph(text);
}

void add_other_scopes(const Check& check, Page& page) {
  if (check.other_scopes.empty()) return;
  page.add_heading(check.headline ? "In addition, in scopes that the figure does not claim to cover"
                                  : "In other scopes");
  for (const Placing& other : check.other_scopes) {
    std::string text = fmt::format("{}{}: {}.", other.scope.empty() ? "" : other.scope + "; ",
                                   other.scope.empty() ? other.label : in_sentence(other.label),
                                   with_interval(other.unit, other.median, other.interval));
    if (other.verdict == verdicts::kConsistent) text += " The claim fits this scope.";
    if (!other.verdict.empty() && other.verdict != verdicts::kConsistent)
      text += " The claim is " + other.verdict + " here.";
    if (!other.verdict.empty() && !other.constant) text += " " + where_it_falls(other, check.samples);
    page.add_item(text);
  }
}

std::string plausibility(const Implied& implied) {
  const double share = implied.share_below;
  if (implied.values.empty()) return "it cannot reach the claim alone";
  if (implied.values.size() > 1)
    return implied.values.size() == 2 ? "it reaches the claim twice" : "it reaches the claim several times";
  if (std::isnan(share)) return "it is held fixed here";
  const double rarer = std::min(share, 1 - share);
  if (rarer >= 0.05) return "plausible: above " + percentage(share) + " of its range";
  const char* side = share < 0.5 ? "low" : "high";
  return rarer >= 0.001 ? fmt::format("unusual: {} of its range is that {}", percentage(rarer), side)
                        : fmt::format("implausibly {}: under 1 in 1,000", side);
}

void add_implied(const Check& check, Page& page) {
  if (check.implied.empty()) return;
  page.add_heading("What each input alone would have to be (the rest as published, else typical)");
  Rows rows{{"input", "would be", "how likely"}};
  for (const auto& [name, implied] : check.implied) {
    std::vector<std::string> values;
    for (const double value : implied.values) values.push_back(Amounts(implied.unit, value).exact(value));
    if (rows.size() <= kMostRows)
      rows.push_back({name, values.empty() ? "none" : listed(values, " or "), plausibility(implied)});
  }
  page.add_table(rows);
  if (check.implied.size() > kMostRows) page.add_paragraph("--json lists the others.");
}

void add_check(const Check& check, Page& page) {
  page.add_heading(check.title);
  add_reading(check, page);
  page.add_paragraph(describe_what_if(check.changed));
  page.add_paragraph(fmt::format("Verdict: {}. {}", check.verdict, where_it_falls(check, check.samples)));
  page.add_quotation(check.sentence);
  add_other_scopes(check, page);
  add_implied(check, page);
  add_questions(check.questions, check.unit, page);
  if (page.is_markdown()) add_sources(check.inputs, page);
}

std::string span_of(const std::string& unit, Ends ends, Ends scale) {
  const Amounts amounts(unit, scale.high);
  const int digits = Amounts::digits_for(scale.low, scale.high);
  return amounts(ends.low, digits) == amounts(ends.high, digits) ? amounts(ends.low, digits)
                                                                 : amounts.range(ends.low, ends.high, digits);
}

}  // namespace

void add_questions(std::span<const Question> questions, const std::string& unit, Page& page) {
  if (questions.empty()) return;
  page.add_heading("What to ask, and how a typical answer would narrow the range");
  const Amounts amounts(unit, questions[0].now);
  for (const Question& question : questions.first(std::min(questions.size(), kMostRows))) {
    page.add_item(question.measure == "ratio" ? fmt::format("{} From a factor of {:.2f} to {:.2f}.",
                                                            question.question, question.now, question.pinned)
                                              : fmt::format("{} From {} wide to {}.", question.question,
                                                            amounts(question.now, 2), amounts(question.pinned, 2)));
  }
}

std::string render_check(const Check& check, Page::Form form) {
  Page page(form);
  add_check(check, page);
  for (const Check& other : check.other_headlines) add_check(other, page);
  return page.str();
}

std::string render_robustness(const Robustness& robustness, Page::Form form) {
  Page page(form);
  page.add_heading(robustness.title);
  page.add_paragraph(
      "Each input keeps its 90% range, but takes another shape, or moves with the others in the direction that "
      "widens the answer (a rank correlation of 0.5, and of 1).");
  page.add_paragraph(describe_what_if(robustness.changed));
  const std::string interval = fmt::format("median ({:g}% interval)", 100 * robustness.level);

  const Envelope& focus = robustness.outputs[robustness.focus];
  Rows rows{{robustness.focus, interval, "99.8% interval", robustness.verdicts.empty() ? "" : "verdict"}};
  for (const auto& [name, spread] : focus.variants) {
    rows.push_back({name, with_interval(focus.unit, spread.quantiles["0.5"], spread.interval),
                    span_of(focus.unit, {spread.quantiles["0.001"], spread.quantiles["0.999"]}, spread.interval),
                    robustness.verdicts.empty() ? "" : robustness.verdicts[0].variants[name]});
  }
  page.add_table(rows);

  for (const Survival& survival : robustness.verdicts) {
    std::vector<std::string> changes;
    for (const auto& [name, verdict] : survival.variants) {
      if (verdict != survival.verdict) changes.push_back(fmt::format("\"{}\" ({})", verdict, name));
    }
    page.add_paragraph(fmt::format(
        "The verdict on {} = {} is \"{}\", and {}.", survival.output,
        Amounts(robustness.outputs[survival.output].unit, survival.claim).exact(survival.claim), survival.verdict,
        survival.survives ? "it survives every variant" : "it does not survive: it becomes " + listed(changes)));
  }

  page.add_heading("The envelope of all the variants");
  rows = {{"output", "interval as stated", "widest", "median"}};
  for (const auto& [name, envelope] : robustness.outputs) {
    const Ends stated = envelope.variants.front().second.interval;
    if (!(envelope.interval.high > envelope.interval.low)) continue;
    rows.push_back({name, span_of(envelope.unit, stated, stated), span_of(envelope.unit, envelope.interval, stated),
                    span_of(envelope.unit, envelope.quantiles["0.5"], stated)});
  }
  page.add_table(rows);
  return page.str();
}

}  // namespace giveortake

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "host/views/text/render.hpp"
#include "host/views/wording/format.hpp"
#include "host/views/wording/sentence.hpp"

namespace giveortake {
namespace {

constexpr std::size_t kMostRows = 16;

std::string where_it_falls(const Placing& placing, std::uint64_t samples) {
  const Amounts amounts(placing.unit, placing.median);
  if (placing.may_vary) {
    return fmt::format("It was {} in all {} samples, though its inputs vary, so a rarer value is not ruled out.",
                       amounts.exact(placing.median), grouped(samples));
  }
  if (placing.constant)
    return "Nothing here is uncertain, and the figure is " + amounts.exact(placing.median) + ".";
  if (const std::string words = on_atom_or_in_gap(placing.share_below, placing.share_at, placing.in_gap, samples);
      !words.empty())
    return "It " + words + ".";
  const bool high = placing.share_below > 0.5;
  if (placing.verdict == verdicts::kConsistent)
    return "It is higher than " + share_of_samples(placing.share_below, samples) + ".";
  std::string share = share_of_samples(high ? 1 - placing.share_below : placing.share_below, samples);
  share[0] = static_cast<char>(std::toupper(share[0]));
  return share + (high ? " are that high." : " are lower.");
}

void add_reading(const Judgement& judgement, Page& page) {
  const Amounts amounts(judgement.unit, judgement.claim);
  std::string text = fmt::format("The claim, as read: {} = {}.", judgement.named, amounts.exact(judgement.claim));
  if (judgement.headline) {
    text += fmt::format(" That is {} figure of {}",
                        judgement.headline->by.empty() ? "the headline" : judgement.headline->by + "'s",
                        amounts.exact(judgement.headline->value));
    if (!judgement.scope.empty()) text += ", for this scope: " + in_sentence(judgement.scope);
    text += judgement.named == judgement.output
                ? "."
                : fmt::format(". So it is judged there, as {}, and not as {}.", judgement.output, judgement.named);
  }
  page.add_paragraph(text);
}

void add_other_scopes(const Judgement& judgement, Page& page) {
  if (judgement.other_scopes.empty()) return;
  page.add_heading(judgement.headline ? "In addition, in scopes that the figure does not claim to cover"
                                      : "In other scopes");
  for (const Placing& other : judgement.other_scopes) {
    std::string text = fmt::format("{}{}: {}.", other.scope.empty() ? "" : other.scope + "; ",
                                   other.scope.empty() ? other.label : in_sentence(other.label),
                                   with_interval(other.unit, other.median, other.interval));
    if (other.verdict == verdicts::kConsistent) text += " The claim fits this scope.";
    if (!other.verdict.empty() && other.verdict != verdicts::kConsistent)
      text += " The claim is " + other.verdict + " here.";
    if (!other.verdict.empty() && !other.constant) text += " " + where_it_falls(other, judgement.samples);
    page.add_item(text);
  }
}

std::string plausibility(const Implied& implied) {
  const double share = implied.share_below;
  if (implied.values.empty()) return "no value: it cannot reach the claim alone";
  if (implied.values.size() > 1)
    return implied.values.size() == 2 ? "it reaches the claim twice" : "it reaches the claim several times";
  if (std::isnan(share)) return "it is held fixed here";
  if (implied.in_gap) return "implausible: it falls in a gap of its range";
  const double at = std::isnan(implied.share_at) ? 0 : implied.share_at;
  const double rarer = std::min(share + at, 1 - share);
  if (at > 0) return fmt::format("{}: a chance of {}", rarer >= 0.05 ? "plausible" : "unusual", percentage(at));
  if (rarer >= 0.05) return "plausible: above " + percentage(share) + " of its range";
  const char* side = share < 0.5 ? "low" : "high";
  return rarer >= 0.001 ? fmt::format("unusual: {} of its range is that {}", percentage(rarer), side)
                        : fmt::format("implausibly {}: under 1 in 1,000", side);
}

void add_implied(const Check& check, const Judgement& judgement, Page& page) {
  if (judgement.implied.empty()) return;
  page.add_heading("What each input alone would have to be (the rest as set, published or typical)");
  if (check.evidence) page.add_paragraph("This goes by the assumptions alone, before the evidence.");
  Page::Rows rows{{"input", "would be", "how likely"}};
  for (const auto& [name, implied] : judgement.implied) {
    std::vector<std::string> values;
    for (const double value : implied.values) values.push_back(Amounts(implied.unit, value).exact(value));
    if (rows.size() <= kMostRows)
      rows.push_back({name, values.empty() ? "none" : listed(values, " or "), plausibility(implied)});
  }
  page.add_table(rows);
  if (judgement.implied.size() > kMostRows) page.add_paragraph("--json lists the others.");
}

void add_judgement(const Check& check, const Judgement& judgement, Page& page) {
  page.add_heading(check.title);
  add_reading(judgement, page);
  page.add_paragraph(describe_what_if(check.changed));
  page.add_paragraph(
      fmt::format("Verdict: {}. {}", judgement.verdict, where_it_falls(judgement, judgement.samples)));
  page.add_quotation(judgement.sentence);
  add_evidence(check, judgement.inputs, page);
  add_other_scopes(judgement, page);
  add_implied(check, judgement, page);
  add_questions(judgement.questions, judgement.unit, page);
  if (page.is_markdown()) add_sources(judgement.inputs, page);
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
  for (const Judgement& judgement : check.judgements) add_judgement(check, judgement, page);
  return page.str();
}

}  // namespace giveortake

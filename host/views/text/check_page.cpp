#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "host/views/text/render.hpp"
#include "host/views/wording/figures.hpp"
#include "host/views/wording/format.hpp"
#include "host/views/wording/verdict_sentence.hpp"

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
  if (placing.claim_range) return "It holds in " + share_of_samples(placing.chance, samples) + ".";
  if (const std::string words = on_atom_or_in_gap(placing.share_below, placing.share_at, placing.in_gap, samples);
      !words.empty())
    return "It " + words + ".";
  const bool high = placing.share_below > 0.5;
  if (placing.verdict == verdicts::kConsistent)
    return "It is higher than " + share_of_samples(placing.share_below, samples) + ".";
  std::string share = share_of_samples(high ? 1 - placing.share_below : placing.share_below, samples);
  return capitalised(share) + (high ? " are that high." : " are lower.");
}

void add_other_scopes(const Judgement& judgement, Page& page) {
  if (judgement.other_scopes.empty()) return;
  page.add_heading(judgement.known ? "Other scopes, which the figure does not claim to cover" : "In other scopes");
  for (const Placing& other : judgement.other_scopes) {
    std::string text = fmt::format("{}: {}.", scope_label(other, judgement),
                                   with_interval(other.unit, other.median, other.interval));
    if (!judgement.known && other.verdict == verdicts::kConsistent) {
      text += other.is_wide() ? " The claim fits, as many figures would." : " The claim fits this scope.";
    } else if (!judgement.known) {
      text += " The claim is " + other.verdict + " here.";
    }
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
  page.add_heading("What each input alone would have to be, with the rest as stated or typical");
  if (check.evidence) page.add_paragraph("This goes by the assumptions alone, before the evidence.");
  Page::Rows rows{{"input", "would be", "how likely"}};
  for (const auto& [name, implied] : judgement.implied) {
    std::vector<std::string> values;
    for (const double value : implied.values) values.push_back(Amounts(implied.unit, value).exact(value));
    if (rows.size() <= kMostRows)
      rows.push_back({implied.label.empty() ? name : implied.label,
                      values.empty() ? "none" : listed(values, " or "), plausibility(implied)});
  }
  page.add_table(rows);
  if (judgement.implied.size() > kMostRows) page.add_paragraph("--json lists the others.");
}

void add_judgement(const Check& check, const Judgement& judgement, Page& page) {
  page.add_heading(check.title);
  page.add_paragraph(verdict_line(judgement, scope_label(judgement, judgement), judgement.samples));
  page.add_quotation(judgement.sentence);
  add_reading(judgement, page);
  if (!judgement.found_with.empty())
    page.add_item("That output is in another layer. To change its inputs, add --with " + judgement.found_with +
                  ".");
  Provenance made = check;  // a layer also brings values that this output does not use
  std::erase_if(made.changed, [&](const std::string& name) { return judgement.inputs.find(name) == nullptr; });
  page.add_paragraph(describe_what_if(made));
  add_evidence(check, judgement.inputs, page);
  add_other_scopes(judgement, page);
  add_implied(check, judgement, page);
  add_questions(judgement.questions, judgement.unit, page);
  if (page.is_for_paper()) add_sources(judgement.inputs, page);
}

std::string described(const KnownFigure& known) {
  return fmt::format("{}{}{}{}.", known.figure, known.by.empty() ? "" : ", from " + known.by,
                     known.date.empty() ? "" : " in " + known.date,
                     known.covers.empty() ? "" : ", for " + known.covers);
}

}  // namespace

std::string verdict_line(const Verdict& verdict, const std::string& about, std::uint64_t samples) {
  if (verdict.known && verdict.known->output.empty())
    return fmt::format("Verdict: it is a figure for something else. Taken as one for this run, it would be {}.",
                       verdict.verdict);
  const bool is_by_chance = verdict.verdict == verdicts::kConsistent && verdict.is_wide() && !verdict.known;
  return fmt::format("Verdict: {}{}. {} Judged on: {}.", verdict.verdict,
                     is_by_chance ? ", as many figures would be" : "", where_it_falls(verdict, samples),
                     in_sentence(about));
}

void add_reading(const Verdict& verdict, Page& page) {
  page.add_heading("How the claim was read");
  page.add_item(fmt::format("As {}, and judged in the output '{}'.", claim_as_read(verdict), verdict.output));
  if (const std::optional<Rate>& rate = verdict.rate) {
    page.add_item(fmt::format(
        "At {:.4g} {}, {}.", rate->value, rate->unit,
        rate->date.empty() ? "as set"
                           : fmt::format("the mean for {} of {}. --rate sets another", rate->date, rate->source)));
  }
  if (verdict.known)
    page.add_item("It matches " + described(*verdict.known) + source_line(" Source", verdict.known->source));
  if (!verdict.source.empty()) page.add_item(source_line("The claim's source", verdict.source));
}

void add_circulating(const Check& check, Page& page) {
  std::vector<KnownFigure> others = check.circulating;
  std::erase_if(others, [&](const KnownFigure& one) {
    return std::ranges::any_of(check.judgements, [&](const Judgement& judged) {
      return judged.known && judged.known->figure == one.figure && judged.known->by == one.by;
    });
  });
  if (!others.empty()) page.add_heading("Other figures in circulation");
  for (const KnownFigure& known : others) page.add_item(described(known));
}

void add_questions(std::span<const Question> questions, const std::string& unit, Page& page) {
  if (questions.empty()) return;
  page.add_heading("What to ask, and how a typical answer would narrow the range");
  const Amounts amounts(unit, questions[0].now);
  for (const Question& question : questions.first(std::min(questions.size(), kMostRows))) {
    page.add_item(question.measure == "ratio" ? fmt::format("{} From a factor of {} to {}.", question.question,
                                                            rounded(question.now, 3), rounded(question.pinned, 3))
                                              : fmt::format("{} From {} wide to {}.", question.question,
                                                            amounts(question.now, 2), amounts(question.pinned, 2)));
  }
}

std::string render_check(const Check& check, Page::Form form) {
  Page page(form);
  for (const Judgement& judgement : check.judgements) add_judgement(check, judgement, page);
  add_circulating(check, page);
  return page.str();
}

}  // namespace giveortake

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "host/views/text/layout.hpp"
#include "host/views/text/render.hpp"
#include "host/views/wording/figures.hpp"
#include "host/views/wording/format.hpp"

namespace giveortake {
namespace {

constexpr std::size_t kBars = 12;
constexpr std::size_t kMostAssumptions = 24;

std::string bars(const Histogram& histogram) {
  constexpr std::array kBlocks{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (!histogram.is_whole()) return "";
  std::array<double, kBars> heights{};
  const std::size_t size = histogram.counts.size();
  for (std::size_t bin = 0; bin < size; ++bin) {
    // The two outer bins go with their neighbours.
    heights[std::min((std::max<std::size_t>(bin, 1) - 1) * kBars / (Histogram::kBins - 2), kBars - 1)] +=
        static_cast<double>(histogram.counts[bin]);
  }
  const double tallest = std::max(std::ranges::max(heights), 1.0);
  std::string text;
  for (const double height : heights) text += kBlocks[static_cast<std::size_t>(std::ceil(8 * height / tallest))];
  return histogram.scale == "log" ? text + " (log)" : text;
}

void add_before(const OutputResult& output, const Amounts& amounts, Table& table) {
  const Prior& prior = *output.prior;
  const Ends ends = prior.interval;
  const int digits = Amounts::digits_for(ends.low, ends.high);
  if (output.constant && ends.low == output.median() && ends.high == ends.low && !output.yes_or_no) return;
  if (prior.informed && !output.yes_or_no && !std::isnan(prior.median)) {
    table.add_row({"    before", "", amounts(prior.median, digits), amounts.range(ends.low, ends.high, digits)});
  } else if (prior.informed || !output.constant) {
    table.add_row({"    before", "", figure_before(output)});
  }
}

void add_output(const Result& result, const std::string& name, const OutputResult& output, Table& table) {
  const std::string label = result.label_of(name);
  const double median = output.median();
  const Amounts amounts(output.unit, median);
  const std::string published = std::isnan(output.as_published) ? "" : amounts.exact(output.as_published);
  const auto note = [&](const std::string& text) {
    if (!text.empty()) table.add_lines(wrapped(text, "      ", "      "));
  };
  if (std::isnan(median)) {
    table.add_row({label, published, "none"});
    note(output.invalid > 0 ? "No sample is finite." : "The file lacks its quantiles.");
    return;
  }
  if (output.yes_or_no) {
    table.add_row({label, published.empty() ? "" : (output.as_published != 0 ? "yes" : "no"),
                   chance_of(output, result.counted()), "chance of yes"});
  } else if (output.constant) {
    table.add_row(
        {label, published, amounts.exact(median), output.invalid == 0 ? "in every sample" : "where finite"});
  } else {
    const int digits = Amounts::digits_for(output.interval.low, output.interval.high);
    table.add_row({label, published, amounts(median, digits),
                   amounts.range(output.interval.low, output.interval.high, digits), bars(output.histogram)});
  }
  if (output.prior) add_before(output, amounts, table);
  if (output.may_vary) note("Its inputs vary, so a rarer value is not ruled out.");
  if (output.headline && !output.stated) note(where_headline_falls(result, output));
  if (output.invalid > 0)
    note(percentage(static_cast<double>(output.invalid) / static_cast<double>(result.counted())) +
         " of the samples are not finite and are left out.");
  const std::string drivers = main_drivers(result, output);
  if (output.sensitivity) note(drivers.empty() ? kNoDriver : "Driven by " + drivers);
}

std::string render_outputs(const Result& result) {
  Table table("lrrll");
  const bool any_published =
      std::ranges::any_of(result.outputs, [](const auto& entry) { return !std::isnan(entry.second.as_published); });
  table.add_row(
      {"", any_published ? "published" : "", "median", fmt::format("{:g}% interval", 100 * result.interval)});
  const std::vector<std::string> scopes = result.scopes_in_order();
  for (const std::string& name : scopes) {
    const ScopeResult scope = result.scopes.find(name) != nullptr ? result.scopes[name] : ScopeResult{};
    std::string heading =
        !scope.title.empty() ? scope.title : (name.empty() && scopes.size() > 1 ? "Other figures" : name);
    if (name != scopes.front()) table.add_lines("\n");
    if (!heading.empty()) table.add_lines(wrapped(heading));
    if (!scope.leaves_out.empty()) table.add_lines(wrapped("(leaves out " + scope.leaves_out + ")"));
    for (const auto& [output_name, output] : result.outputs) {
      if (output.scope == name) add_output(result, output_name, output, table);
    }
    if (!scope.note.empty()) table.add_lines(wrapped(scope.note, "  ", "  "));
  }
  return table.str();
}

std::string render_assumptions(const Result& result) {
  Table table("lllll");
  std::size_t count = 0;
  bool any_range = false;
  bool any_reported = false;
  for (const auto& [name, input] : result.inputs) {
    if (!input.used || ++count > kMostAssumptions) continue;
    const bool changed = std::ranges::count(result.changed, name) > 0;
    table.add_row(
        {name, assumed_value(result, name, input), changed ? "changed" : input.basis, input.date, input.label});
    any_reported = any_reported || input.basis == "reported";
    any_range = any_range || (input.uncertain && input.value.value_or("").find(" to ") != std::string::npos);
  }
  if (count == 0) return "";
  if (count > kMostAssumptions)
    table.add_lines(fmt::format("  and {} more; --json lists them all\n", count - kMostAssumptions));
  std::vector<std::string> ranks;
  for (const auto& [pair, rank] : result.correlations) {
    if (ranks.size() < kMostAssumptions)
      ranks.push_back(fmt::format("{} {:+g}", pair.first + " with " + pair.second, rank));
  }
  if (result.correlations.size() > ranks.size())
    ranks.push_back(fmt::format("{} more", result.correlations.size() - ranks.size()));
  if (!ranks.empty()) table.add_lines(wrapped("Rank correlations: " + listed(ranks, "; "), "  ", "    "));
  std::vector<std::string> notes;
  if (any_range) notes.emplace_back("\"A to B\" is a 90% range");
  if (any_reported) notes.emplace_back("what is reported is taken on trust");
  return fmt::format("\nAssumptions{}\n{}", notes.empty() ? "" : " (" + listed(notes, "; ") + ")", table.str());
}

std::string render_footer(const Result& result) {
  double worst = 0;
  for (const auto& [name, output] : result.outputs) {
    const double error =
        std::max({output.interval_errors.low, output.interval_errors.high, output.quantile_errors[0.5]});
    if (!output.constant && !output.yes_or_no && output.interval.high > output.interval.low)
      worst = std::max(worst, error / (output.interval.high - output.interval.low));
  }
  std::string text =
      fmt::format("{} {}{}{}, seed {}, {}.", grouped(result.counted()), result.evidence ? "kept " : "",
                  result.sampler == "sobol" ? "Sobol points" : "samples",
                  result.precision == "single" ? " in single precision" : "", result.seed, result.processor);
  if (result.tolerance) {
    text += fmt::format(result.tolerance->reached ? fmt::runtime(" The tolerance of {:g}% was reached.")
                                                  : fmt::runtime(" The cap was hit before the tolerance of {:g}%."),
                        100 * result.tolerance->target);
  }
  if (worst > 0)
    text += fmt::format(" The ranges come from the assumptions{}; Monte Carlo error is at most {}% of a range.",
                        result.evidence ? " and the evidence" : "", rounded(100 * worst, 1));
  double of_chance = 0;
  for (const auto& [name, output] : result.outputs)
    of_chance = std::fmax(of_chance, output.yes_or_no ? output.mean_error : 0);
  if (of_chance > 0)
    text +=
        fmt::format(" A chance's Monte Carlo error is at most {} percentage points.", rounded(100 * of_chance, 1));
  return wrapped(text);
}

std::string what_if_line(const std::vector<std::string>& changed) {
  return "A what-if: " + listed(changed) + " changed.";
}

}  // namespace

std::string where_headline_falls(const Result& result, const OutputResult& output) {
  const Amounts amounts(output.unit, output.median());
  const Headline& headline = *output.headline;
  std::string subject =
      (headline.by.empty() ? "The headline " : headline.by + "'s ") + amounts.exact(headline.value);
  if (subject.starts_with("the ")) subject[0] = 'T';
  if (output.constant) {
    const double ratio = headline.value / output.mean;
    if (headline.value == output.mean || std::abs(ratio - 1) < 0.005) return subject + " matches this.";
    return fmt::format("{} is {} this.", subject, headline.value < output.mean ? "below" : "above");
  }
  const std::uint64_t samples = result.counted() - output.invalid;
  const std::string words = on_atom_or_in_gap(headline.share_below, headline.share_at, headline.in_gap, samples);
  return fmt::format("{} {}.", subject,
                     words.empty() ? "is higher than " + share_of_samples(headline.share_below, samples) : words);
}

std::string describe_what_if(const Provenance& made) { return made.is_what_if() ? what_if_line(made.changed) : ""; }

std::string describe_what_if(const Result& result) {
  // A layer also brings values that nothing here uses, and steps that are not shown.
  std::vector<std::string> shown = result.changed;
  std::erase_if(shown, [&](const std::string& name) {
    const InputResult* input = result.inputs.find(name);
    return input != nullptr ? !input->used : result.outputs.find(name) == nullptr;
  });
  return result.is_what_if() ? what_if_line(shown.empty() ? result.changed : shown) : "";
}

std::string render_result(const Result& result) {
  std::string text = wrapped(result.title);
  if (result.is_what_if()) text += wrapped(describe_what_if(result));
  if (!result.sentence.empty()) text += wrapped(result.sentence, "  ", "  ") + "\n";
  Page evidence(Page::Form::kTerminal);
  add_evidence(result, result.inputs, evidence);
  return text + render_outputs(result) + (result.evidence ? "\n" : "") + evidence.str() +
         render_assumptions(result) + "\n" + render_footer(result) + render_indices(result);
}

}  // namespace giveortake

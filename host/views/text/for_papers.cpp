#include <fmt/format.h>

#include "host/views/text/render.hpp"
#include "host/views/wording/statement.hpp"
#include "host/views/wording/words.hpp"
#include "scenarios/layers/guide.hpp"
#include "scenarios/layers/toml.hpp"

namespace giveortake {
namespace {

/// YAML 1.1 takes 1e+06 for a word.
std::string plain_decimal(double value) {
  constexpr int kDigits = 4;
  const double kept = std::stod(fmt::format("{:.{}e}", value, kDigits - 1));
  return fmt::format("{:.{}f}", kept,
                     kept > 0 ? std::max(kDigits - 1 - static_cast<int>(std::floor(std::log10(kept))), 0) : 0);
}

std::string card_metadata_of(const Result& result, const RunStatement& statement) {
  const std::string& name = statement_guide().card_emissions;
  const OutputResult* emissions = result.outputs.find(name);
  const Unit unit = emissions == nullptr ? Unit() : Unit::parse(emissions->unit);
  if (emissions == nullptr || !unit.converts_to(Unit::parse("g")) || std::isnan(emissions->median()))
    throw InputError("a model card needs an output " + quoted_text(name) + " that is a mass",
                     "run a scenario that has one");
  const auto grams = [&](double value) {
    return plain_decimal(value * static_cast<double>(unit.in(Unit::parse("g"))));
  };
  const auto line = [](const char* key, const std::string& text) {
    return text.empty() ? "" : fmt::format("  {}: {}\n", key, string_literal(printable(text)));
  };
  return "---\nco2_eq_emissions:\n  emissions: " + grams(emissions->median()) + "  # grams\n" +
         line("source",
              fmt::format("giveortake {}, seed {}: the median for {}, with a {:g}% interval of {} to {} g",
                          result.version, result.seed, scope_in_words(statement.scenario, emissions->scope),
                          100 * result.interval, grams(emissions->interval.low), grams(emissions->interval.high)) +
                  (statement.what_if.empty() ? "" : "; " + statement.what_if)) +
         line("geographical_location", statement.scenario.location) + line("hardware_used", statement.hardware) +
         "---\n";
}

}  // namespace

std::string render_statement(const Result& result, Page::Form form) {
  if (form == Page::Form::kTerminal) return statement_of(result).paragraph + "\n";  // unbroken, to be pasted
  Page page(form);
  page.add_paragraph(statement_of(result).paragraph);
  return page.str();
}

std::string render_model_card(const Result& result) {
  const RunStatement statement = statement_of(result);
  Page page(Page::Form::kMarkdown);
  page.add_heading("Environmental impact");
  page.add_paragraph(statement.paragraph);
  return card_metadata_of(result, statement) + "\n" + page.str();
}

}  // namespace giveortake

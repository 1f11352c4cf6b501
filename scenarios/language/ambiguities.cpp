#include "scenarios/language/ambiguities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "scenarios/language/unit_names.hpp"

namespace giveortake {
namespace {

using Kind = Term::Kind;

std::string suffix_of(const Term& number) {
  return number.text.substr(number.text.find_last_of("0123456789.") + 1);
}

/// What the first would be with the second's suffix, if it has none and would still be the smaller.
std::optional<double> with_suffix_of(const Term& first, const Term& second) {
  if (first.kind != Kind::kNumber || second.kind != Kind::kNumber || first.literal.suffix_exponent != 0 ||
      first.unit)
    return std::nullopt;
  const double value = first.literal.value * std::pow(10.0, second.literal.suffix_exponent);
  return value != first.literal.value && value < second.literal.value ? std::optional(value) : std::nullopt;
}

std::string as_range(const Term& first, const Term& second) {
  return fmt::format("{}{} to {}", first.text, with_suffix_of(first, second) ? suffix_of(second) : "", second.text);
}

void refuse_dash_for_range(const Expression& value, const Term& dash) {
  const Term& first = value[dash.arguments[0]];
  const Term& second = value[dash.arguments[1]];
  const double a = first.literal.value;
  const double b = second.literal.value;
  const bool is_a_complement = a == 1 && second.literal.is_percentage();  // as 1 - 5% is
  if (a >= b && (is_a_complement || !with_suffix_of(first, second))) return;
  throw InputError(
      fmt::format("{} could be a range, or a subtraction that gives {:g}", quoted_text(value.source), a - b),
      fmt::format("write '{}{}' for the range", as_range(first, second), dash.unit ? " " + *dash.unit : ""));
}

bool lists_ends_in_order(const Term& term) {
  return term.kind == Kind::kList ||
         (term.kind == Kind::kCall &&
          std::ranges::count(std::array{"uniform", "loguniform", "triangular", "pert", "truncate"}, term.text) > 0);
}

}  // namespace

void refuse_ambiguities(const Expression& value) {
  for (const Term& term : value.terms) {
    if (term.arguments.size() < 2) continue;
    const Term& first = value[term.arguments[0]];
    const Term& second = value[term.arguments[1]];
    if (first.kind != Kind::kNumber || second.kind != Kind::kNumber) continue;
    if (term.op == Op::kSubtract && &term == &value[value.root()]) refuse_dash_for_range(value, term);
    const double a = first.literal.value;
    const double b = second.literal.value;
    if (const std::optional<double> other = with_suffix_of(first, second); other && term.kind == Kind::kInterval) {
      throw InputError(
          fmt::format("'{} to {}' could start at {:g} or at {:g}", first.text, second.text, a, *other),
          fmt::format("give both ends their suffix, as in '{}', or write both in full", as_range(first, second)));
    }
    const bool starts_with_deviation = first.label == "sd";
    const Term& mean = starts_with_deviation ? second : first;
    const Term& deviation = starts_with_deviation ? first : second;
    const bool has_deviation =
        term.kind == Kind::kCall && (term.text == "normal" ? !starts_with_deviation : deviation.label == "sd");
    if (has_deviation && deviation.literal.is_percentage() && !mean.literal.is_percentage()) {
      throw InputError(fmt::format("a deviation of {} could be {:g}, or {:g} as a share of the mean",
                                   deviation.text, deviation.literal.value, a * b),
                       "write the one that you mean as a plain number");
    }
  }
}

std::vector<std::string> doubts_about_suffixes(const Expression& value, const Unit& unit) {
  const bool has_unit = std::ranges::any_of(value.terms, [](const Term& term) { return term.unit.has_value(); });
  std::string as_unit;
  std::string as_shared;
  for (const Term& term : value.terms) {
    if (term.kind == Kind::kNumber && term.literal.suffix_exponent > 0 && !has_unit && as_unit.empty()) {
      const std::string suffix = suffix_of(term);
      const std::string symbol = suffix == "T" ? "t" : suffix;
      const std::string digits = term.text.substr(0, term.text.size() - suffix.size());
      const bool is_symbol =
          (symbol == "K" || symbol == "B" || symbol == "t") && Unit::parse(symbol).converts_to(unit);
      if (is_symbol) {
        as_unit =
            fmt::format("'{}' is read as {:.15g} {}; for {} {}s, write '{} {}', with a space", term.text,
                        term.literal.value, unit.str(), digits, find_unit(symbol).value().in_words, digits, symbol);
      } else if (term.literal.currency.empty() && unit.in(unit.without_multiplier()) != 1) {
        as_unit = fmt::format("'{}' is read as {:.15g} {}; the unit has a multiplier already", term.text,
                              term.literal.value, unit.str());
      }
    }
    if (!lists_ends_in_order(term) || !as_shared.empty()) continue;
    for (const std::size_t argument : term.arguments) {
      const Term& first = value[argument];
      const Term& last = value[term.arguments.back()];
      if (last.literal.suffix_exponent <= 0 || !with_suffix_of(first, last)) continue;
      as_shared = fmt::format("beside {1}, {0} is read as just {0}; if you meant {0}{2}, give it its suffix too",
                              first.text, last.text, suffix_of(last));
      break;
    }
  }
  std::vector<std::string> doubts{as_unit, as_shared};
  std::erase(doubts, "");
  return doubts;
}

}  // namespace giveortake

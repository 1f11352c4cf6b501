#include "scenarios/language/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "scenarios/language/distribution_syntax.hpp"

namespace giveortake {
namespace {

using Kind = Term::Kind;

/// Of a distribution, this much may lie outside the input's bounds and be cut off.
constexpr double kMostCutOff = 0.01;

std::vector<std::optional<double>> fold_constants(const Expression& expression) {
  std::vector<std::optional<double>> constants;
  for (const Term& term : expression.terms) {
    std::optional<double> value;
    if (term.kind == Kind::kNumber) value = term.literal.value;
    if (term.kind == Kind::kName) value = named_constant(term.text);
    if (term.kind == Kind::kOperation &&
        std::ranges::all_of(term.arguments, [&](std::size_t i) { return constants[i].has_value(); })) {
      const auto operand = [&](std::size_t i) {
        return i < term.arguments.size() ? *constants[term.arguments[i]] : 0;
      };
      value = apply(term.op, operand(0), operand(1), operand(2));
    }
    constants.push_back(value);
  }
  return constants;
}

bool is_percentage(const Term& term) { return term.kind == Kind::kNumber && term.literal.is_percentage(); }

}  // namespace

Value::Value(std::string_view text)
    : text_(text), expression_(parse_value(text)), constants_(fold_constants(expression_)) {
  for (Term& term : expression_.terms) {
    if (!term.unit) continue;
    if (has_dollar() && (term.unit->starts_with('/') || term.unit->starts_with("per ")))
      term.unit = "USD " + *term.unit;
    written_unit_ = term.unit;
  }
  refuse_ambiguities();
  // The ends of a range may each have a unit; both are brought to the last one.
  const Term& root = expression_[expression_.root()];
  if (root.kind != Kind::kInterval) return;
  for (const std::size_t end : {root.arguments[0], root.arguments[1]}) {
    if (!expression_[end].unit || !constants_[end]) continue;
    constants_[end] =
        static_cast<double>(*constants_[end] * conversion(expression_[end].unit, Unit::parse(*written_unit_)));
  }
}

void Value::refuse_ambiguities() const {
  for (std::size_t index = 0; index < expression_.terms.size(); ++index) {
    const Term& term = expression_[index];
    if (term.arguments.size() < 2) continue;
    const Term& first = expression_[term.arguments[0]];
    const Term& second = expression_[term.arguments[1]];
    if (first.kind != Kind::kNumber || second.kind != Kind::kNumber) continue;
    const double a = first.literal.value;
    const double b = second.literal.value;
    if (term.op == Op::kSubtract && index == expression_.root() && a < b) {
      throw InputError(
          fmt::format("{} could be a range, or a subtraction that gives {:g}", quoted_text(text_), a - b),
          fmt::format("write '{} to {}' for the range", first.text, second.text));
    }
    const double with_suffix = a * std::pow(10.0, second.literal.suffix_exponent);
    if (term.kind == Kind::kInterval && first.literal.suffix_exponent == 0 && !first.unit && with_suffix != a &&
        with_suffix < b) {
      throw InputError(
          fmt::format("'{} to {}' could start at {:g} or at {:g}", first.text, second.text, a, with_suffix),
          "give both ends their suffix, as in '1M to 5M' or '70% to 95%', or write both in full");
    }
    if (term.kind == Kind::kCall && term.text == "normal" && is_percentage(second) && !is_percentage(first) &&
        second.label != "mean") {
      throw InputError(
          fmt::format("a deviation of {} could be {:g}, or {:g} as a share of the mean", second.text, b, a * b),
          "write the one that you mean as a plain number");
    }
  }
}

bool Value::is_constant() const { return constants_.back().has_value(); }

bool Value::has_dollar() const {
  return std::ranges::any_of(expression_.terms, [](const Term& term) { return term.literal.dollar; });
}

/// Whether the quantity itself is written in percent, as opposed to a weight, a confidence or a factor in it.
bool Value::is_share() const {
  std::vector<std::size_t> pending{expression_.root()};
  while (!pending.empty()) {
    const Term& term = expression_[pending.back()];
    pending.pop_back();
    if (is_percentage(term)) return true;
    std::size_t count = term.arguments.size();
    if (term.kind == Kind::kOperation && term.op != Op::kNegate) count = 0;
    if (term.kind == Kind::kInterval) count = 2;
    if (term.kind == Kind::kCall && (term.text == "bernoulli" || term.text == "lognormal")) count = 0;
    const bool weighted = term.kind == Kind::kCall && (term.text == "discrete" || term.text == "mixture");
    for (std::size_t i = 0; i < count; ++i) {
      const std::string& label = expression_[term.arguments[i]].label;
      if (!weighted || (label.empty() ? i == 0 : label != "weights")) pending.push_back(term.arguments[i]);
    }
  }
  return false;
}

bool Value::leans_on(const Unit& unit) const {
  if (written_unit_ || (is_share() && unit.is_dimensionless())) return false;
  return !is_constant() || (*constants_.back() != 0 && !std::isinf(*constants_.back()));
}

std::vector<DataReference> Value::data_references() const {
  std::vector<DataReference> references;
  for (const Term& term : expression_.terms) {
    if (term.kind == Kind::kCall && term.text == "empirical")
      references.push_back(DistributionReader::reference(expression_, term));
  }
  return references;
}

/// What to multiply the written numbers by to have them in `unit`.
long double Value::conversion(const std::optional<std::string>& written, const Unit& unit) const {
  Unit own = unit;
  if (written) {
    own = Unit::parse(*written);
  } else if (is_share()) {
    own = Unit();
  } else if (has_dollar() && !unit.is_dimensionless() && !unit.has_factor("USD")) {
    own = Unit::parse("USD");
  }
  if (own.converts_to(unit)) return own.in(unit);
  const bool like_a_suffix = written == "B" || written == "K";
  throw InputError(
      fmt::format("{} is {}, but it has to be {}", quoted_text(text_), own.described(), unit.described()),
      like_a_suffix ? "a suffix touches its number, as in 5" + *written
                    : "give it in a unit that converts, or leave the unit off");
}

double Value::constant(const Unit& unit) const {
  if (!is_constant())
    throw InputError(quoted_text(text_) + " is not a single number", "write one, such as 2.5, 10M or 95%");
  if (std::isnan(*constants_.back()))
    throw InputError(quoted_text(text_) + " does not work out to a number", "check its arithmetic");
  return static_cast<double>(*constants_.back() * conversion(written_unit_, unit)) + 0.0;
}

Distribution Value::distribution(const Unit& unit, Range bounds, const DataColumns& data,
                                 std::vector<std::string>& warnings) const {
  const long double factor = conversion(written_unit_, unit);
  const Range own_bounds{static_cast<double>(bounds.low / factor), static_cast<double>(bounds.high / factor)};
  const Distribution whole =
      DistributionReader(expression_, constants_, own_bounds, data, warnings).read(expression_.root());
  const double outside = whole.share_outside(own_bounds);
  if (outside > kMostCutOff * (1 + 1e-12)) {
    throw InputError(fmt::format("{:.3g}% of {} lies outside the bounds [{:g}, {:g}]", 100 * outside,
                                 quoted_text(text_), bounds.low, bounds.high),
                     "narrow it, write a range such as 'A to B', or cut it off on purpose with truncate()");
  }
  return whole.truncated(own_bounds).scaled(factor);
}

double parse_number(std::string_view text) { return Value(text).constant(Unit()); }

}  // namespace giveortake

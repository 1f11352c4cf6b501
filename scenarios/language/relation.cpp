#include "scenarios/language/relation.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace giveortake {
namespace {

/// As each may be typed, and what it means. One comes before any that it starts with.
constexpr std::pair<std::string_view, std::string_view> kSigns[] = {
    {"<=", "<="},     {">=", ">="},    {"==", "=="}, {"!=", "!="}, {"\u2264", "<="}, {"\u2265", ">="},
    {"\u2260", "!="}, {"\u2248", "="}, {"<", "<"},   {">", ">"},   {"=", "="}};

bool is_quantity(const Term& term) { return term.kind == Term::Kind::kName && !named_constant(term.text); }

template <class Parse>
auto if_it_parses(Parse parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Relation::Side side_of(const std::string& text, const std::function<bool(const std::string&)>& is_known) {
  if (text.empty()) {
    throw InputError("a side of it is empty",
                     "write, for example, 'price < 2', 'cost = 5.6M' or 'days = 50 to 70', in single quotes");
  }
  const std::optional<Expression> formula = if_it_parses([&] { return parse_formula(text); });
  const bool has_names = formula && std::ranges::any_of(formula->terms, is_quantity);
  const auto is_unknown = [&](const Term& term) { return is_quantity(term) && !is_known(term.text); };
  if (has_names && std::ranges::none_of(formula->terms, is_unknown)) return {text, formula};
  // What is left of a formula has a slip in it, which is reported when it is read as one.
  const std::optional<Expression> value = if_it_parses([&] { return parse_value(text); });
  if (value && std::ranges::none_of(value->terms, is_quantity)) return {text};
  if (has_names) return {text, formula};
  if (value || (!starts_with_number(text) && !starts_with_currency_sign(text))) return {text, parse_formula(text)};
  return {text};
}

}  // namespace

Relation::Relation(std::string_view text, const std::function<bool(const std::string&)>& is_known) {
  if (text.find(" and ") != std::string_view::npos || text.find(" or ") != std::string_view::npos) {
    throw InputError("it joins two things with a word",
                     "for 'and', give each as a statement of its own; for 'or', write max(a < 1, b < 2)");
  }
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    depth += text[at] == '(' ? 1 : (text[at] == ')' ? -1 : 0);
    const auto* sign =
        std::ranges::find_if(kSigns, [&](const auto& one) { return text.substr(at).starts_with(one.first); });
    if (depth > 0 || sign == std::end(kSigns)) {
      ++at;
      continue;
    }
    sides.push_back({std::string(text.substr(start, at - start))});
    signs.emplace_back(sign->second);
    start = at += sign->first.size();
  }
  sides.push_back({std::string(text.substr(start))});
  for (Side& side : sides) side = side_of(std::string(trimmed(plain_typography(side.text))), is_known);
}

std::vector<std::string> Relation::names() const {
  std::vector<std::string> found;
  for (const Side& side : sides) {
    if (!side.formula) continue;
    for (const Term& term : side.formula->terms) {
      if (is_quantity(term)) found.push_back(term.text);
    }
  }
  return found;
}

std::string Relation::spelled(const std::function<std::string(const std::string&)>& rename) const {
  std::string text;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (i > 0) text += " " + signs[i - 1] + " ";
    Expression renamed = sides[i].formula.value_or(Expression{sides[i].text});
    for (Term& term : renamed.terms) {
      if (is_quantity(term)) term.text = rename(term.text);
    }
    text += renamed.spelled();
  }
  return text;
}

}  // namespace giveortake

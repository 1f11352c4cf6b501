#include "scenarios/language/distribution_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "distributions/families.hpp"
#include "distributions/stated_points.hpp"

namespace giveortake {
namespace {

using Kind = Term::Kind;

/// A mixture's table costs its number of continuous parts, squared if they leave gaps.
constexpr std::size_t kMostParts = 100;

struct Signature {
  std::string usage;
  std::vector<std::string_view> parameters;
  bool needs_names = false;
  std::size_t optional = 0;  // how many of the last parameters may be left out
};

/// The call's arguments in the order of the parameters, whether given by position or by name.
std::vector<std::size_t> bind(const Expression& expression, const Term& call, const Signature& signature) {
  const auto& parameters = signature.parameters;
  const auto refuse = [&](const std::string& cause) {
    return InputError(call.text + "() " + cause, "write " + signature.usage);
  };
  std::vector<std::optional<std::size_t>> bound(parameters.size());
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const std::string& label = expression[call.arguments[i]].label;
    const auto position =
        label.empty() ? i : static_cast<std::size_t>(std::ranges::find(parameters, label) - parameters.begin());
    if (label.empty() && signature.needs_names) {
      throw refuse("needs its parameters named, since tools disagree about their order and meaning");
    }
    if (position >= parameters.size()) {
      throw refuse(label.empty()
                       ? fmt::format("takes {} parameters, not {}", parameters.size(), call.arguments.size())
                       : "has no parameter " + quoted_text(label));
    }
    if (bound[position]) throw refuse(fmt::format("is given '{}' twice", parameters[position]));
    bound[position] = call.arguments[i];
  }
  std::vector<std::size_t> arguments;
  for (std::size_t i = 0; i < bound.size(); ++i) {
    if (bound[i]) {
      arguments.push_back(*bound[i]);
    } else if (i + signature.optional < bound.size()) {
      throw refuse(fmt::format("lacks its parameter '{}'", parameters[i]));
    }
  }
  return arguments;
}

[[noreturn]] void refuse_unknown(const std::string& name) {
  std::vector<std::string> names{"discrete", "truncate", "mixture", "empirical", "quantiles"};
  for (const Family& family : families()) {
    if (family.name != names.back()) names.emplace_back(family.name);
  }
  throw InputError("there is no distribution " + quoted_text(name), suggestion(name, names));
}

/// Of the families with the call's name, the one that has its first parameter, and a hint that offers them all.
std::pair<const Family*, Signature> family_called(const Expression& expression, const Term& call) {
  const std::string label = call.arguments.empty() ? "" : expression[call.arguments[0]].label;
  const Family* chosen = find_family(call.text);
  std::vector<std::string> usages;
  for (const Family& family : families()) {
    if (family.name != call.text) continue;
    usages.push_back(family.usage());
    if (std::ranges::count(family.parameters, label) > 0) chosen = &family;
  }
  return {chosen, {listed(usages, " or "), chosen->parameters, chosen->needs_names}};
}

}  // namespace

DataReference DistributionReader::reference(const Expression& expression, const Term& call) {
  const Signature signature{R"(empirical("file.csv", column="name"))", {"file", "column"}, false, 1};
  std::vector<std::string> texts;
  for (const std::size_t index : bind(expression, call, signature)) {
    if (expression[index].kind != Kind::kString)
      throw InputError("empirical() takes names in quotes", "write " + signature.usage);
    texts.push_back(expression[index].text);
  }
  texts.resize(2);
  return {texts[0], texts[1]};
}

double DistributionReader::number(std::size_t index) const {
  if (constants_[index]) return *constants_[index];
  while (expression_[index].kind == Kind::kOperation) {
    index = *std::ranges::find_if(expression_[index].arguments, [&](std::size_t i) { return !constants_[i]; });
  }
  const Term& culprit = expression_[index];
  if (culprit.kind == Kind::kName) {
    throw InputError(
        quoted_text(culprit.text) + " is not a number",
        "a value is a number, a range such as '1.5 to 4' or a distribution, and cannot use other names; "
        "formulas go under [outputs]")
        .pointing_at(expression_.source, culprit.span);
  }
  throw InputError("a number is needed where there is a distribution, a list or text",
                   "give each distribution an input of its own, and do arithmetic on them under [outputs]")
      .pointing_at(expression_.source, culprit.span);
}

const std::vector<std::size_t>& DistributionReader::list(std::size_t index) const {
  if (expression_[index].kind == Kind::kList) return expression_[index].arguments;
  throw InputError(
      "a list is needed",
      "put each list in square brackets, as in discrete([1, 2], [70%, 30%]) or quantiles([5%, 95%], [1, 2])");
}

std::vector<double> DistributionReader::numbers(const std::vector<std::size_t>& indices) const {
  std::vector<double> values(indices.size());
  std::ranges::transform(indices, values.begin(), [&](std::size_t index) { return number(index); });
  return values;
}

Distribution DistributionReader::read(std::size_t index) {
  const Term& term = expression_[index];
  if (term.kind != Kind::kInterval && term.kind != Kind::kCall) return point_mass(number(index));
  if (++parts_ > kMostParts) {
    throw InputError(fmt::format("it is made of more than {} distributions", kMostParts),
                     "use fewer parts, or empirical()");
  }
  return expression_.at(term, [&] { return term.kind == Kind::kInterval ? interval(term) : call(term); });
}

Value::Interval DistributionReader::stated_interval(const Term& term) const {
  const Range ends{number(term.arguments[0]), number(term.arguments[1])};
  const double confidence = term.arguments.size() > 2 ? number(term.arguments[2]) : 0.9;
  if (!(confidence > 0 && confidence < 1)) {
    throw InputError(fmt::format("a range cannot hold {:g}% of the probability", 100 * confidence),
                     "write, for example, 'at 95%'; for hard limits, use uniform(low, high)");
  }
  return {ends, confidence};
}

Distribution DistributionReader::interval(const Term& term) {
  const auto [ends, confidence] = stated_interval(term);
  Distribution distribution = from_interval(ends, confidence, bounds_);
  if (touches(ends, bounds_)) {
    warnings_.push_back(
        fmt::format("its range ends on a bound, so it is read as uniform({:g}, {:g}), not as a {:g}% interval",
                    ends.low, ends.high, 100 * confidence));
  }
  return distribution;
}

Distribution DistributionReader::call(const Term& term) {
  const auto arguments = [&](const Signature& signature) { return bind(expression_, term, signature); };
  if (find_family(term.text) != nullptr) {
    const auto [family, signature] = family_called(expression_, term);
    return family->make(numbers(arguments(signature)));
  }
  if (term.text == "quantiles") {
    const auto given = arguments({"quantiles([levels], [values])", {"levels", "values"}});
    return through_points(numbers(list(given[0])), numbers(list(given[1])), bounds_);
  }
  if (term.text == "discrete") {
    const auto given = arguments({"discrete([values], [weights])", {"values", "weights"}});
    return discrete(numbers(list(given[0])), numbers(list(given[1])));
  }
  if (term.text == "truncate") {
    const auto given = arguments({"truncate(distribution, low, high)", {"distribution", "low", "high"}});
    const Range limits{number(given[1]), number(given[2])};
    if (!(limits.low <= limits.high)) {
      throw InputError(
          fmt::format("truncate() has its low limit ({}) above its high limit ({})", limits.low, limits.high),
          "put the smaller number first");
    }
    return read(given[0]).truncated(limits);
  }
  if (term.text == "mixture") {
    const auto given = arguments({"mixture([distributions], [weights])", {"distributions", "weights"}});
    std::vector<Distribution> parts;
    for (const std::size_t part : list(given[0])) parts.push_back(read(part));
    return mixture(parts, numbers(list(given[1])));
  }
  if (term.text != "empirical") refuse_unknown(term.text);
  const std::vector<double>& values = *data_.at(reference(expression_, term).key());
  return discrete(values, std::vector<double>(values.size(), 1));
}

}  // namespace giveortake

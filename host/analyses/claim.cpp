#include "host/analyses/claim.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lookup.hpp"

namespace giveortake {
namespace {

constexpr const char* kQuoting =
    "in double quotes a shell drops a $ and the digit after it; use single quotes, as in 'cost=$5.6M'";

/// Whether `claim` is `figure` as the press might round it: "6 million" is 5.576M, but "10 million" is not.
bool is_rounding_of(double claim, double figure) {
  return std::abs(claim - figure) <=
         std::clamp(half_of_last_digit(claim), 0.01 * std::abs(figure), 0.1 * std::abs(figure));
}

std::string root_of(const Scenario& scenario, std::string name) {
  for (std::size_t steps = 0; steps < scenario.quantities.size(); ++steps) {  // bounded, since they may form a loop
    const std::string next = scenario.find(name)->text(Quantity::Key::kCounterpart);
    if (next.empty() || (next > name && scenario.find(next)->text(Quantity::Key::kCounterpart) == name)) break;
    name = next;
  }
  return name;
}

Claim parse(const Model& model, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw InputError("a claim names an output and its value",
                     "write, for example, '" + model.outputs[0].name() + "=" + text + "'");
  const std::string name(trimmed(text.substr(0, equals)));
  const auto index = static_cast<std::size_t>(
      &item_named(model.outputs, &Output::name, name, "there is no output") - model.outputs.data());
  const std::string figure = std::string(trimmed(text.substr(equals + 1)));
  const Unit unit = Unit::parse(model.outputs[index].unit);
  const bool is_money = unit.has_factor("USD");
  const bool is_cut = figure.empty() || figure[0] == '.' || figure[0] == ',' || is_letter(figure[0]) ||
                      (figure.size() > 1 && figure[0] == '0' && figure[1] != '.' && figure[1] != ' ');
  if (is_money && is_cut && !starts_with_currency_sign(figure))
    throw InputError(quoted_text(figure) + " is not a whole figure", kQuoting);
  const Value value(figure);
  const double number = value.constant(unit);
  if (!std::isfinite(number)) throw InputError(quoted_text(figure) + " is not finite", "use a finite number");
  return {index,
          index,
          number,
          false,
          is_money && value.currency().empty() && !value.written_unit(),
          value.doubts(unit)};
}

Claim read_claim(const Model& model, const std::string& text) {
  Claim claim = blaming({"claim " + quoted_text(text)}, "", [&] { return parse(model, text); });
  for (const std::size_t output : counterparts(model, claim.named)) {
    const std::optional<double> headline = model.outputs[output].headline;
    const double value = value_in(model, claim, output);
    if (headline && is_rounding_of(value, *headline))
      return {claim.named, output, value, true, false, claim.doubts};
  }
  return claim;
}

}  // namespace

std::vector<Claim> claims_in(const Model& model, const std::optional<std::string>& text) {
  if (text) return {read_claim(model, *text)};
  std::vector<Claim> claims;
  for (std::size_t i = 0; i < model.outputs.size(); ++i) {
    if (model.outputs[i].headline) claims.push_back({i, i, *model.outputs[i].headline, true});
  }
  return claims;
}

std::vector<std::size_t> counterparts(const Model& model, std::size_t output) {
  const std::string root = root_of(model.scenario, model.outputs[output].name());
  std::vector<std::size_t> found{output};
  for (std::size_t i = 0; i < model.outputs.size(); ++i) {
    if (i != output && root_of(model.scenario, model.outputs[i].name()) == root &&
        Unit::parse(model.outputs[i].unit).converts_to(Unit::parse(model.outputs[output].unit))) {
      found.push_back(i);
    }
  }
  return found;
}

double value_in(const Model& model, const Claim& claim, std::size_t output) {
  return static_cast<double>(
      claim.value * Unit::parse(model.outputs[claim.output].unit).in(Unit::parse(model.outputs[output].unit)));
}

void warn_if_circular(const Model& model, const Claim& claim, std::vector<std::string>& warnings) {
  for (const Condition& condition : model.evidence) {
    const auto repeats = [&](std::size_t output) {
      const double value = value_in(model, claim, output);
      return condition.quantity == model.outputs[output].node &&
             is_rounding_of(value, std::clamp(value, condition.range.low, condition.range.high));
    };
    if (!repeats(claim.output) && !repeats(claim.named)) continue;
    warnings.push_back("the claim is also its own evidence, as " + condition.declared.subject() +
                       ", so the verdict is circular. Leave that statement out to test the claim");
  }
}

std::string verdict_on(const OutputResult& output) {
  const double claim = output.headline->value;
  if (output.constant) return is_rounding_of(claim, output.mean) ? verdicts::kConsistent : verdicts::kOutOfReach;
  if (output.headline->in_gap) return verdicts::kOutOfReach;
  // An end that is the claim itself may be a rounding away from it.
  const double leeway = output.headline->share_at > 0 ? 1e-6 * std::abs(claim) : 0;
  const auto is_within = [&](double low, double high) { return claim >= low - leeway && claim <= high + leeway; };
  if (is_within(output.interval.low, output.interval.high)) return verdicts::kConsistent;
  if (!is_within(output.quantiles[0.001], output.quantiles[0.999])) return verdicts::kOutOfReach;
  return claim < output.interval.low ? verdicts::kLow : verdicts::kHigh;
}

}  // namespace giveortake

#include "host/analyses/claims/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "scenarios/language/unit_names.hpp"
#include "scenarios/layers/guide.hpp"

namespace giveortake {
namespace {

PressFigure press_figure(std::string text) {
  for (const std::string& filler : check_guide().fillers) {
    if (const std::size_t at = lowercase(text).find(" " + filler); at != std::string::npos)
      text.erase(at, filler.size() + 1);
  }
  return read_press_figure(lowercase(text).ends_with(" of carbon") ? text + " dioxide" : text);
}

std::string written_unit(const Value& value) {
  return value.written_unit().value_or(std::string(value.currency()));
}

/// The wanted unit or, for other money, the same in the currency that is written. Nothing if it is of another kind.
std::optional<Unit> unit_to_read_in(const std::string& written, const Unit& wanted) {
  const std::string own = wanted.currency();
  if (own.empty())
    return Unit::parse_as(written, wanted).converts_to(wanted) ? std::optional(wanted) : std::nullopt;
  if (without_substance(written) != written) return std::nullopt;  // "pounds of CO2"
  std::vector<Unit> found;
  for (const std::string& code : currencies()) {
    Unit unit = code == own ? wanted : wanted / Unit::parse(own) * Unit::parse(code);
    if (!Unit::parse_as(written, unit).converts_to(unit)) continue;
    if (code == own) return unit;
    found.push_back(unit);
  }
  if (found.size() > 1) {
    throw InputError(
        fmt::format("{} could be {} or {}", quoted_text(written), found[0].currency(), found[1].currency()),
        fmt::format("write the currency's code after the figure, as in '5 million {}'", found[0].currency()));
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

Amount read(const PressFigure& figure, const Unit& wanted, const Exchange& exchange) {
  Amount amount{figure.form, figure.is_strict};
  const Value high(figure.high);
  const std::string written = written_unit(high);
  const Unit unit = written.empty() ? wanted : unit_to_read_in(written, wanted).value_or(wanted);
  amount.low = Value(figure.low).constant(unit);
  amount.high = high.constant(unit);
  if (!std::isfinite(amount.low) || !std::isfinite(amount.high))
    throw InputError(quoted_text(figure.high) + " is not finite", "use a finite number");
  if (amount.low > amount.high) throw InputError("the range runs downwards", "write its lower end first");
  amount.rounding = figure.is_hedged && figure.form == PressFigure::Form::kPoint ? 1 : high.relative_rounding();
  if (!written.empty()) amount.typed_in = Unit::parse_as(written, unit);
  amount.doubts = high.doubts(unit);
  std::ranges::copy(figure.doubts, std::back_inserter(amount.doubts));
  if (unit.currency() == wanted.currency()) return amount;

  Rate& rate = amount.rate.emplace(exchange_rate(unit.currency(), wanted.currency(), exchange.year));
  if (!exchange.as_set.empty()) rate = blaming({"--rate"}, "", [&] { return rate_as_set(exchange.as_set, rate); });
  amount.low *= rate.value;
  amount.high *= rate.value;
  return amount;
}

std::optional<Amount> read_if_alike(const std::string& text, const Unit& wanted, const Exchange& exchange) {
  const PressFigure figure = press_figure(text);
  const std::string written = written_unit(Value(figure.high));
  if (!written.empty() && !unit_to_read_in(written, wanted)) return std::nullopt;
  if (lowercase(written).find("water") != std::string::npos && wanted.converts_to(Unit::parse("kg")))
    return std::nullopt;
  return read(figure, wanted, exchange);
}

/// As the GPU of "H100-years".
bool has_cue_in_its_unit(const Amount& amount, const Quantity& quantity) {
  return amount.typed_in &&
         std::ranges::any_of(comma_separated(quantity.text(Quantity::Key::kCues)), [&](const std::string& cue) {
           return !cue.empty() && amount.typed_in->str().find(cue) != std::string::npos;
         });
}

/// A cue may be part of the unit, as in "GPU-hours", or follow it, as in "Wh a prompt".
std::optional<Amount> read_by_cue(const std::string& text, const Output& output, const Exchange& exchange) {
  const std::optional<std::string> shorter = without_cue(text, output.declared);
  if (!shorter) return std::nullopt;
  for (const std::string& attempt : {text, *shorter}) {
    try {
      std::optional<Amount> amount = read_if_alike(attempt, Unit::parse(output.unit), exchange);
      if (!amount) continue;
      amount->is_cued = true;
      return amount;
    } catch (const InputError& error) {
      if (!error.place().origin.empty()) throw;  // otherwise the other reading, or none, says what is wrong
    }
  }
  return std::nullopt;
}

}  // namespace

double Amount::value() const {
  if (low == high) return low;
  return low > 0 ? std::sqrt(low) * std::sqrt(high) : low / 2 + high / 2;
}

Amount amount_of(const std::string& figure, const Output& output, const Exchange& exchange) {
  if (std::optional<Amount> cued = read_by_cue(figure, output, exchange)) return *cued;
  return read(press_figure(figure), Unit::parse(output.unit), exchange);
}

std::optional<Amount> amount_if_alike(const std::string& figure, const Output& output, const Exchange& exchange) {
  if (std::optional<Amount> cued = read_by_cue(figure, output, exchange)) return cued;
  std::optional<Amount> amount = read_if_alike(figure, Unit::parse(output.unit), exchange);
  if (amount) amount->is_cued = has_cue_in_its_unit(*amount, output.declared);
  return amount;
}

std::optional<std::string> without_cue(const std::string& figure, const Quantity& quantity) {
  std::string plain = plain_typography(figure);
  plain.erase(plain.find_last_not_of("\".,; ") + 1);
  std::string_view shortest = plain;
  for (const std::string& cue : comma_separated(quantity.text(Quantity::Key::kCues))) {
    if (const std::string_view rest = without_ending(plain, cue); rest.size() < shortest.size()) shortest = rest;
  }
  return shortest.size() < plain.size() ? std::optional(std::string(shortest)) : std::nullopt;
}

bool is_rounding_of(double claim, double figure, double rounding) {
  return std::abs(claim - figure) <= std::clamp(std::max(half_of_last_digit(claim), rounding * std::abs(claim)),
                                                0.01 * std::abs(figure), 0.1 * std::abs(figure));
}

}  // namespace giveortake

#include "host/views/wording/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "scenarios/language/units.hpp"

namespace giveortake {
namespace {

/// Units that a reader would take for steps of one scale, smallest first.
const std::vector<std::vector<std::string>> kLadders{{"mg", "g", "kg", "t", "Mt", "Gt"},
                                                     {"Wh", "kWh", "MWh", "GWh", "TWh"},
                                                     {"W", "kW", "MW", "GW"},
                                                     {"mL", "L"},
                                                     {"ms", "s", "min", "h", "d"}};

std::string with_commas(std::string digits) {
  const std::size_t start = digits.starts_with('-') ? 1 : 0;
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > start + 3; end -= 3)
    digits.insert(end - 3, ",");
  return digits;
}

std::string without_trailing_zeros(std::string number) {
  if (number.find('.') == std::string::npos || number.find('e') != std::string::npos) return number;
  const std::size_t end = number.find_last_of("0123456789") + 1;
  const std::size_t last = number.find_last_not_of('0', end - 1);
  const std::size_t keep = number[last] == '.' ? last : last + 1;
  return number.erase(keep, end - keep);
}

}  // namespace

std::string grouped(std::uint64_t count) { return with_commas(std::to_string(count)); }

std::string rounded(double value, int digits) {
  if (!std::isfinite(value)) return "undefined";
  if (value == 0) return "0";
  const std::string scientific = fmt::format("{:.{}e}", value, digits - 1);
  int exponent = std::stoi(scientific.substr(scientific.find('e') + 1));
  if (exponent < -4 || exponent >= 15) return fmt::format("{:.{}g}", value, digits);

  value = std::stod(scientific);
  std::string suffix;
  if (exponent >= 6 && digits <= 6) {
    const int thousands = exponent / 3;
    suffix = std::string(1, "MBT"[thousands - 2]);
    value /= std::pow(1000.0, thousands);
    exponent -= 3 * thousands;
  }
  return with_commas(fmt::format("{:.{}f}", value, std::max(digits - 1 - exponent, 0))) + suffix;
}

std::string percentage(double share) {
  const double nearer_end = 100 * std::min(share, 1 - share);
  const int decimals = nearer_end > 0 && nearer_end < 1 ? static_cast<int>(std::ceil(-std::log10(nearer_end))) : 0;
  return fmt::format("{:.{}f}%", 100 * share, decimals);
}

Amounts::Amounts(const std::string& unit, double typical) : unit_(unit) {
  const std::size_t gas = std::min(unit.find("CO2"), unit.size());
  const std::string symbol(trimmed(unit.substr(0, gas)));
  const bool too_small = std::abs(typical) < 0.1;
  if (typical == 0 || !(too_small || std::abs(typical) >= 1e6) || unit.find('/') != std::string::npos) return;
  for (const std::vector<std::string>& ladder : kLadders) {
    // Millions of hours are more often those of many machines at once than a span of years.
    if (std::ranges::count(ladder, symbol) == 0 || (!too_small && ladder.back() == "d")) continue;
    for (const std::string& step : ladder) {
      const auto factor = static_cast<double>(Unit::parse(symbol).in(Unit::parse(step)));
      if (step != ladder.front() && std::abs(typical) * factor < 0.1) break;
      unit_ = step + (gas < unit.size() ? " " + unit.substr(gas) : "");
      factor_ = factor;
    }
  }
}

int Amounts::digits_for(double low, double high) {
  const double size = std::max(std::abs(low), std::abs(high));
  return high > low ? std::clamp(static_cast<int>(std::log10(2 * (size / (high - low)))) + 2, 2, 17) : 4;
}

std::string Amounts::with_unit(std::string number) const {
  if (number == "undefined" || unit_.empty()) return number;
  if (unit_ == "%") return number + "%";
  if (unit_ != "USD" && !unit_.starts_with("USD/")) return number + " " + unit_;
  return number.insert(number.starts_with('-') ? 1 : 0, "$") + unit_.substr(3);
}

std::string Amounts::operator()(double value, int digits) const {
  return with_unit(rounded(value * factor_, digits));
}

std::string Amounts::exact(double value, int digits) const {
  const double size = std::abs(value * factor_);
  return as_typed(value, size >= 1e3 && size < 1e6 ? static_cast<int>(std::log10(size)) + 1 : digits);
}

std::string Amounts::as_typed(double value, int digits) const {
  return with_unit(without_trailing_zeros(rounded(value * factor_, digits)));
}

std::string Amounts::joined(std::string low, std::string high) const {
  const std::string end = with_unit(std::move(high));
  return (end.find('$') != std::string::npos ? with_unit(std::move(low)) : low) + " to " + end;
}

std::string Amounts::range(double low, double high, int digits) const {
  return joined(rounded(low * factor_, digits), rounded(high * factor_, digits));
}

std::string Amounts::range_as_typed(double low, double high, int digits) const {
  return joined(without_trailing_zeros(rounded(low * factor_, digits)),
                without_trailing_zeros(rounded(high * factor_, digits)));
}

std::string html_text(std::string_view text) {
  std::string safe;
  for (const char c : printable(text))
    safe += std::string_view("&<>\"'").find(c) == std::string_view::npos ? std::string(1, c)
                                                                         : fmt::format("&#{};", int{c});
  return safe;
}

}  // namespace giveortake

#include "scenarios/language/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace giveortake {
namespace {

/// Each currency is a dimension of its own: an exchange rate is an assumption, so it has to be an input.
constexpr std::array<std::string_view, Unit::kDimensions> kBaseUnits{
    "s", "kg", "m", "K", "A", "mol", "FLOP", "B", "token", "USD", "EUR", "GBP", "CNY", "JPY"};

struct Derived {
  std::string_view symbol;
  long double size;
  std::string_view of;
};

constexpr Derived kDerivedUnits[] = {
    {"%", 0.01L, "1"},      {"ppm", 1e-6L, "1"},    {"GPU", 1, "1"},           {"param", 1, "1"},
    {"rad", 1, "1"},        {"min", 60, "s"},       {"h", 3600, "s"},          {"d", 24, "h"},
    {"week", 7, "d"},       {"yr", 8766, "h"},      {"month", 730.5L, "h"},    {"Hz", 1, "1/s"},
    {"g", 1e-3L, "kg"},     {"t", 1000, "kg"},      {"lb", 0.45359237L, "kg"}, {"L", 1e-3L, "m^3"},
    {"N", 1, "kg*m/s^2"},   {"Pa", 1, "N/m^2"},     {"J", 1, "N*m"},           {"W", 1, "J/s"},
    {"Wh", 1, "W*h"},       {"V", 1, "W/A"},        {"ohm", 1, "V/A"},         {"bit", 0.125L, "B"},
    {"KiB", 0x1p10L, "B"},  {"MiB", 0x1p20L, "B"},  {"GiB", 0x1p30L, "B"},     {"TiB", 0x1p40L, "B"},
    {"FLOPS", 1, "FLOP/s"}, {"cent", 0.01L, "USD"}, {"mile", 1609.344L, "m"},  {"cm", 0.01L, "m"}};

/// Lower-case words, which may also take a plural s.
constexpr std::pair<std::string_view, std::string_view> kWords[] = {
    {"second", "s"},    {"sec", "s"},       {"minute", "min"},      {"hour", "h"},      {"hr", "h"},
    {"day", "d"},       {"week", "week"},   {"month", "month"},     {"year", "yr"},     {"gram", "g"},
    {"kilogram", "kg"}, {"tonne", "t"},     {"lb", "lb"},           {"litre", "L"},     {"liter", "L"},
    {"metre", "m"},     {"meter", "m"},     {"mile", "mile"},       {"watt", "W"},      {"kilowatt", "kW"},
    {"megawatt", "MW"}, {"joule", "J"},     {"byte", "B"},          {"bit", "bit"},     {"dollar", "USD"},
    {"usd", "USD"},     {"euro", "EUR"},    {"cent", "cent"},       {"token", "token"}, {"gpu", "GPU"},
    {"chip", "GPU"},    {"param", "param"}, {"parameter", "param"}, {"percent", "%"},   {"flop", "FLOP"}};

constexpr std::pair<char, long double> kPrefixes[] = {{'n', 1e-9L}, {'u', 1e-6L}, {'m', 1e-3L},
                                                      {'k', 1e3L},  {'M', 1e6L},  {'G', 1e9L},
                                                      {'T', 1e12L}, {'P', 1e15L}, {'E', 1e18L}};

/// Small prefixes are left off where they are more likely a slip of the shift key: mWh for MWh, mt for Mt.
constexpr std::string_view kTakeSmallPrefixes[] = {"s", "g", "m", "L", "W", "J", "A", "V", "K", "N", "Pa", "mol"};
constexpr std::string_view kTakeLargePrefixes[] = {"g",   "t",    "m",     "L",     "W",   "Wh",  "J",
                                                   "A",   "V",    "N",     "Pa",    "Hz",  "ohm", "B",
                                                   "bit", "FLOP", "FLOPS", "token", "USD", "EUR"};

constexpr std::size_t kLongestUnit = 200;

}  // namespace

class UnitParser {
 public:
  explicit UnitParser(std::string_view text) : whole_(text) {
    if (text.size() > kLongestUnit) fail("is too long to be a unit", "use a symbol such as kWh");
    text_ = replaced(replaced(plain_typography(text), "$", "USD"), "FLOPs", "FLOP");
    // What a mass is of belongs to the label: "t CO2e" converts as "t" does.
    for (const char* gas : {"CO2-eq", "CO2eq", "CO2-e", "CO2e", "CO2"}) text_ = replaced(text_, gas, "");
    text_ = replaced(replaced(" " + text_, " per ", "/"), "**", "^");
  }

  Unit parse() {
    if (trimmed(whole_).empty()) return {};
    Unit unit = product();
    if (peek() != 0) malformed();
    return computable(unit);
  }

 private:
  [[noreturn]] void fail(const std::string& cause, const std::string& hint) const {
    throw InputError(quoted_text(whole_) + " " + cause, hint);
  }
  [[noreturn]] void malformed() const {
    fail("cannot be read as a unit", "write units like USD/h, g/kWh or m/s^2");
  }

  /// Past these powers, sizes overflow and dimensions lose the digits that tell them apart.
  [[nodiscard]] Unit computable(const Unit& unit) const {
    constexpr double kHighestPower = 1000;
    const auto is_modest = [](const Unit::Factor& factor) { return std::abs(factor.exponent) <= kHighestPower; };
    if (!std::isnormal(unit.size_) || !std::ranges::all_of(unit.factors_, is_modest))
      fail("has too high a power to compute with", "use a smaller one");
    return unit;
  }

  char peek() {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool accept(char wanted) {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  Unit product() {
    Unit unit = peek() == '/' ? Unit() : factor();
    for (bool divided = false; peek() != 0 && peek() != ')';) {
      if (accept('/')) {
        unit = unit / factor();
        divided = true;
        continue;
      }
      if (!accept('*') && divided)
        fail("could divide by its last unit or multiply by it", "use brackets, as in USD/(kW*h)");
      unit = unit * factor();
    }
    return unit;
  }

  double number() {
    peek();
    double value = 0;
    const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if (error != std::errc() || !std::isfinite(value)) malformed();
    at_ = end - text_.data();
    return value;
  }

  Unit factor() {
    Unit unit;
    if (accept('(')) {
      unit = product();
      if (!accept(')')) malformed();
    } else if (accept('%')) {
      unit = named("%");
    } else if (!accept('1')) {
      // A hyphen binds more tightly than a slash: USD/GPU-hour.
      do {
        const std::size_t start = at_;
        while (at_ < text_.size() && is_letter(text_[at_])) ++at_;
        if (at_ == start) malformed();
        unit = unit * named(text_.substr(start, at_ - start));
      } while (text_[at_] == '-' && accept('-'));
    }
    if (is_digit(text_[at_])) malformed();
    if (!accept('^')) return unit;
    if (!accept('(')) return computable(unit.power(number()));
    double exponent = number();
    if (accept('/')) exponent /= number();
    if (!accept(')') || !std::isfinite(exponent)) malformed();
    return computable(unit.power(exponent));
  }

  static Unit called(std::string_view symbol, Unit unit, long double multiple) {
    unit.size_ *= multiple;
    unit.factors_ = {{std::string(symbol), 1}};
    return unit;
  }

  static std::optional<Unit> unprefixed(std::string_view symbol) {
    if (const auto* base = std::ranges::find(kBaseUnits, symbol); base != kBaseUnits.end()) {
      Unit unit;
      unit.dimension_[base - kBaseUnits.begin()] = 1;
      return called(symbol, unit, 1);
    }
    const auto* derived = std::ranges::find(kDerivedUnits, symbol, &Derived::symbol);
    if (derived == std::end(kDerivedUnits)) return std::nullopt;
    return called(symbol, Unit::parse(derived->of), derived->size);
  }

  static bool takes(long double prefix, std::string_view symbol) {
    return prefix < 1 ? std::ranges::count(kTakeSmallPrefixes, symbol) > 0
                      : std::ranges::count(kTakeLargePrefixes, symbol) > 0;
  }

  static Unit named(const std::string& symbol) {
    if (std::optional<Unit> unit = unprefixed(symbol)) return *unit;
    const std::string rest = symbol.substr(1);
    for (const auto& [letter, multiple] : kPrefixes) {
      if (symbol[0] == letter && takes(multiple, rest)) return called(symbol, named(rest), multiple);
    }
    const std::string word = lowercase(symbol);
    for (const auto& [singular, meaning] : kWords) {
      if (word == singular || word == std::string(singular) + "s") return named(std::string(meaning));
    }
    throw InputError("there is no unit " + quoted_text(symbol), advice(symbol));
  }

  static std::string advice(const std::string& symbol) {
    const std::string word = lowercase(symbol);
    if (word == "ton" || word == "tons") return "a ton is 1,000 kg or 2,000 lb; write t for tonnes";
    if (symbol == "k" || symbol == "M" || symbol == "T") return "a suffix touches its number, as in 5" + symbol;
    std::vector<std::string> known;
    for (const std::string_view base : kTakeLargePrefixes) {
      for (const char* prefix : {"", "k", "M", "G", "T"}) known.push_back(prefix + std::string(base));
    }
    for (const Derived& derived : kDerivedUnits) known.emplace_back(derived.symbol);
    for (const auto& entry : kWords) known.emplace_back(entry.first);
    const std::string best = closest(symbol, known);
    return best.empty() ? "units are symbols such as h, W, kWh, t and USD; a count needs none"
                        : "did you mean '" + best + "'?";
  }

  std::string_view whole_;
  std::string text_;
  std::size_t at_ = 0;
};

Unit Unit::parse(std::string_view text) { return UnitParser(text).parse(); }

Unit Unit::operator*(const Unit& other) const {
  Unit product = *this;
  product.size_ *= other.size_;
  for (std::size_t i = 0; i < kDimensions; ++i) product.dimension_[i] += other.dimension_[i];
  for (const Factor& factor : other.factors_) {
    const auto same = std::ranges::find(product.factors_, factor.symbol, &Factor::symbol);
    if (same == product.factors_.end()) {
      product.factors_.push_back(factor);
    } else if (std::abs(same->exponent += factor.exponent) < 1e-9) {
      product.factors_.erase(same);
    }
  }
  if (product.factors_.empty()) return {};
  return product;
}

Unit Unit::power(double exponent) const {
  if (exponent == 0) return {};
  Unit result = *this;
  result.size_ = std::pow(size_, static_cast<long double>(exponent));
  for (double& part : result.dimension_) part *= exponent;
  for (Factor& factor : result.factors_) factor.exponent *= exponent;
  return result;
}

bool Unit::converts_to(const Unit& other) const {
  return std::ranges::equal(dimension_, other.dimension_,
                            [](double a, double b) { return std::abs(a - b) < 1e-9; });
}

bool Unit::has_factor(std::string_view symbol) const {
  return std::ranges::any_of(factors_,
                             [&](const Factor& factor) { return factor.symbol == symbol && factor.exponent == 1; });
}

Unit Unit::tidied() const {
  if (factors_.size() == 1 && factors_[0].exponent == 1) return *this;
  Unit rest;
  for (const Factor& factor : factors_) {
    Unit single = parse(factor.symbol);
    if (single.is_dimensionless()) continue;
    if (factor.exponent > 0 && converts_to(single)) return single;
    rest = rest * single.power(factor.exponent);
  }
  return is_dimensionless() ? Unit() : rest;
}

std::string Unit::str() const {
  std::string above;
  std::string below;
  for (const Factor& factor : factors_) {
    const double size = std::abs(factor.exponent);
    const std::string text =
        std::abs(size - 1) < 1e-9 ? factor.symbol : fmt::format("{}^{:.15g}", factor.symbol, size);
    if (factor.exponent < 0) {
      below += "/" + text;
    } else {
      above += above.empty() ? text : "*" + text;
    }
  }
  return (above.empty() && !below.empty() ? "1" : above) + below;
}

std::string Unit::described() const { return factors_.empty() ? "a pure number" : "in " + str(); }

}  // namespace giveortake

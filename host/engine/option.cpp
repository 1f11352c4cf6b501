#include "host/engine/option.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "scenarios/language/value.hpp"

namespace giveortake {

std::string OptionHelp::flag() const { return "--" + replaced(name, "_", "-"); }

Given Given::from_text(Arity arity, const std::string& text, Place place) {
  return {arity == Arity::kList ? comma_separated(text) : std::vector{text}, std::move(place)};
}

std::uint64_t WholeNumber::read(const Given& given) const {
  const std::string& text = given.text();
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  bool valid = error == std::errc() && end == text.data() + text.size();
  if (!valid) {
    const double number = parse_number(text);
    valid = number >= 0 && number <= 0x1p53 && number == std::floor(number);
    if (valid) value = static_cast<std::uint64_t>(number);
  }
  if (valid && least <= value && value <= most) return value;
  throw InputError(fmt::format("{} is not a whole number from {} to {}", quoted_text(text), least, most),
                   "forms such as 1000, 10k and 1e6 are accepted");
}

double Fraction::read(const Given& given) const {
  const std::string& text = given.text();
  const double value = parse_number(text);
  if (least <= value && value <= most) return value;
  throw InputError(fmt::format("{} is not a share from {:g}% to {:g}%", quoted_text(text), 100 * least, 100 * most),
                   fmt::format("write, for example, {}", example));
}

std::string one_of(std::string_view text, const std::vector<std::string>& choices) {
  std::string word = lowercase(trimmed(text));
  if (std::ranges::count(choices, word) == 0)
    throw InputError(quoted_text(text) + " is not a choice", suggestion(word, choices));
  return word;
}

}  // namespace giveortake

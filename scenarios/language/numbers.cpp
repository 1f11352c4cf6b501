#include "scenarios/language/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace giveortake {
namespace {

struct Multiplier {
  std::string_view suffix;
  std::string_view word;
  int exponent;
};

constexpr Multiplier kMultipliers[] = {{"k", "thousand", 3}, {"K", "thousand", 3}, {"M", "million", 6},
                                       {"B", "billion", 9},  {"bn", "billion", 9}, {"T", "trillion", 12}};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  Literal scan(bool stands_alone) {
    Literal literal;
    literal.dollar = peek() == '$';
    if (literal.dollar) ++at_;
    digits_ = run_of(is_digit);
    if (stands_alone) read_groups();
    if (peek() == '.') {
      ++at_;
      digits_ += "." + std::string(run_of(is_digit));
    }
    if (digits_.size() > 1 && digits_[0] == '0' && is_digit(digits_[1])) {
      throw InputError(quoted_text(digits_) + " starts with a 0, as if cut from a longer number",
                       "inside a formula or brackets, write 1000 or 1k: a comma there separates values");
    }
    const long exponent = read_exponent();
    if ((peek() == '.' || (stands_alone && peek() == ',')) && is_digit(peek(1))) {
      throw InputError(quoted_text(whole_number()) + " has its separators out of place",
                       "use a point for decimals and commas for thousands, as in 1,234.5");
    }
    literal.suffix_exponent = read_suffix(literal.dollar);
    const std::string plain = fmt::format("{}e{}", digits_, exponent + literal.suffix_exponent);
    if (std::from_chars(plain.data(), plain.data() + plain.size(), literal.value).ec != std::errc()) {
      throw InputError(quoted_text(text_.substr(0, at_)) + " is outside the range of numbers",
                       "sizes run from 1e-308 to 1e308");
    }
    literal.length = at_;
    return literal;
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  std::string_view run_of(bool (*belongs)(char)) {
    const std::size_t start = at_;
    while (belongs(peek())) ++at_;
    return text_.substr(start, at_ - start);
  }

  [[nodiscard]] std::string_view whole_number() const {
    return text_.substr(0, text_.find_first_not_of("$0123456789,.", at_));
  }

  void read_groups() {
    const char separator = peek();
    if (separator != ',' && separator != ' ') return;
    const bool can_lead = !digits_.empty() && digits_.size() <= 3 && digits_[0] != '0';
    while (peek() == separator && is_digit(peek(1))) {
      ++at_;
      const std::string_view group = run_of(is_digit);
      if (!can_lead || group.size() != 3) {
        const std::string written = quoted_text(whole_number());
        if (separator == ' ')
          throw InputError(written + " could be one number or two",
                           "groups of digits come in threes, as in 11 390");
        throw InputError(fmt::format("{} could be {}.{} with a decimal comma, or {}{} with its digits grouped",
                                     written, digits_, group, digits_, group),
                         "use a point for decimals; groups of digits come in threes, as in 8,930");
      }
      digits_ += group;
    }
  }

  long read_exponent() {
    const bool has_sign = peek(1) == '+' || peek(1) == '-';
    if ((peek() != 'e' && peek() != 'E') || !is_digit(peek(has_sign ? 2 : 1))) return 0;
    const long sign = peek(1) == '-' ? -1 : 1;
    at_ += has_sign ? 2 : 1;
    long size = 0;
    for (const char digit : run_of(is_digit)) size = std::min(10 * size + (digit - '0'), 1'000'000L);
    return sign * size;
  }

  /// After a dollar sign, "5.6m" cannot be metres.
  int read_suffix(bool is_money) {
    const std::size_t end_of_number = at_;
    const bool spaced = !run_of([](char c) { return c == ' '; }).empty();
    if (peek() == '%' && !is_digit(peek(peek(1) == ' ' ? 2 : 1))) {
      ++at_;
      return -2;
    }
    const std::string_view word = run_of([](char c) { return is_letter(c) || is_digit(c); });
    for (const Multiplier& multiplier : kMultipliers) {
      const bool is_suffix =
          is_money ? lowercase(word) == lowercase(multiplier.suffix) : !spaced && word == multiplier.suffix;
      if (lowercase(word) == multiplier.word || is_suffix) return multiplier.exponent;
    }
    at_ = end_of_number;
    if (spaced || word.empty()) return 0;

    const std::string number(text_.substr(0, at_));
    const std::string written = quoted_text(number + std::string(word));
    for (const Multiplier& multiplier : kMultipliers) {
      if (word != lowercase(multiplier.suffix)) continue;
      throw InputError(
          fmt::format("{} could be {} {}, or {} of the unit '{}'", written, number, multiplier.word, number, word),
          fmt::format("write {0}{1} for the first, or '{0} {2}' with a space for the second", number,
                      multiplier.suffix, word));
    }
    throw InputError(
        written + " has letters touching the number",
        fmt::format("the suffixes are k, M, B, T and %; a unit follows a space ('{0} {1}'), and a product "
                    "needs a star ('{0} * {1}')",
                    number, word));
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::string digits_;
};

}  // namespace

bool starts_with_number(std::string_view text) {
  if (text.starts_with('$')) text.remove_prefix(1);
  if (text.starts_with('.')) text.remove_prefix(1);
  return !text.empty() && is_digit(text[0]);
}

Literal scan_number(std::string_view text, bool stands_alone) { return Scanner(text).scan(stands_alone); }

}  // namespace giveortake

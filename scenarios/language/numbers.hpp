#pragma once

#include <optional>
#include <string_view>
#include <utility>

namespace giveortake {

/// The sign of two currencies, which only the wanted unit tells apart.
inline constexpr std::string_view kYenOrYuan = "\u00A5";

/// Each with the unit that it stands for, and before any that it ends with.
inline constexpr std::pair<std::string_view, std::string_view> kCurrencySigns[] = {
    {"US$", "USD"},      {"$", "USD"},        {"\u20AC", "EUR"},        {"\u00A3", "GBP"},
    {"CN\u00A5", "CNY"}, {"JP\u00A5", "JPY"}, {kYenOrYuan, kYenOrYuan}, {"USD ", "USD"},
    {"EUR ", "EUR"},     {"GBP ", "GBP"},     {"CNY ", "CNY"},          {"JPY ", "JPY"}};

/// A number as a person types it: 2.788M, 30.84 million, 95%, $2, 8,930.
struct Literal {
  double value = 0;
  int suffix_exponent = 0;    // 6 for M or million, -2 for %
  std::string_view currency;  // the unit that a sign before it stands for
  std::size_t length = 0;     // of its text

  [[nodiscard]] bool is_percentage() const { return suffix_exponent == -2; }
};

bool starts_with_currency_sign(std::string_view text);
bool starts_with_number(std::string_view text);

/// "million" for M or m, and so on; empty for any other suffix.
std::string_view multiplier_of_money(std::string_view suffix);

/// Reads the unsigned number at the start of `text`, rounding once, so that 8.2M is exactly 8,200,000. Commas and
/// spaces may group its digits only if it `stands_alone`. Throws InputError for what could be read two ways.
Literal scan_number(std::string_view text, bool stands_alone);

/// How far a figure may have been rounded: 0.05 for 5.6, and 500,000 for 6 million.
double half_of_last_digit(double figure);

/// The seconds in a duration at the start of `text`, as a clock, Slurm or Python writes it: 04:00:25, 1-12:00:00,
/// "1 day, 2:03:04". Nothing if it is no such thing. Throws InputError for 04:30, which could be hours or minutes.
std::optional<Literal> scan_duration(std::string_view text);

}  // namespace giveortake

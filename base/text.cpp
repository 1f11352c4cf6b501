#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "base/read_double.hpp"

namespace giveortake {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

/// Each run of superscripts becomes one power.
std::string with_plain_powers(std::string_view text) {
  constexpr std::string_view kRaised[] = {"\u2070", "\u00B9", "\u00B2", "\u00B3", "\u2074", "\u2075",
                                          "\u2076", "\u2077", "\u2078", "\u2079", "\u207B"};
  constexpr std::string_view kPlain = "0123456789-";
  std::string result;
  for (bool is_in_power = false; !text.empty();) {
    const auto* raised =
        std::ranges::find_if(kRaised, [&](std::string_view sign) { return text.starts_with(sign); });
    const bool is_raised = raised != std::end(kRaised);
    if (!std::exchange(is_in_power, is_raised) && is_raised) result += '^';
    result += is_raised ? kPlain[raised - std::begin(kRaised)] : text[0];
    text.remove_prefix(is_raised ? raised->size() : 1);
  }
  return result;
}

}  // namespace

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] =
          std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  if (done == 0) return text;
  return result.append(text, done);
}

bool is_name(std::string_view text) {
  return !text.empty() && is_letter(text[0]) && !text.ends_with('.') &&
         std::ranges::all_of(text, is_name_character);
}

std::optional<int> as_year(std::string_view text) {
  if (text.size() != 4 || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  return std::stoi(std::string(text));
}

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = read_double(text.data(), text.data() + text.size(), value);
  return end == text.data() + text.size() && error == std::errc() && std::isfinite(value) ? std::optional(value)
                                                                                          : std::nullopt;
}

std::string shape_of_digits(std::string_view text) {
  std::string shape;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i == 0 || !is_digit(text[i]) || !is_digit(text[i - 1])) shape += is_digit(text[i]) ? '#' : text[i];
  }
  return shape;
}

std::vector<std::string> comma_separated(const std::string& text) {
  std::vector<std::string> items;
  std::istringstream stream(text + ",");
  for (std::string item; std::getline(stream, item, ',');) items.emplace_back(trimmed(item));
  return items;
}

std::string listed(std::span<const std::string> items, std::string_view last_separator) {
  std::string list;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) list += i + 1 < items.size() ? ", " : last_separator;
    list += items[i];
  }
  return list;
}

std::string shortened(std::string_view text, std::size_t kept) {
  if (text.size() <= kept) return std::string(text);
  while (kept > 0 && (text[kept] & 0xC0) == 0x80) --kept;
  return std::string(text.substr(0, kept)) + "...";
}

std::string quoted_text(std::string_view text) { return "'" + shortened(text, 80) + "'"; }

std::string closest(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t kLongestWord = 64;
  std::string best;
  std::size_t least = std::min<std::size_t>(3, (word.size() + 1) / 3) + 1;
  for (const std::string& candidate : candidates) {
    if (std::max(word.size(), candidate.size()) > kLongestWord) continue;
    const std::size_t distance = edit_distance(lowercase(word), lowercase(candidate));
    if (distance < least) {
      least = distance;
      best = candidate;
    }
  }
  return best;
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t kMostListed = 24;
  const std::string best = closest(word, candidates);
  if (!best.empty()) return "did you mean '" + best + "'?";
  if (candidates.empty()) return "there are none to choose from";
  if (candidates.size() <= kMostListed) return "the choices are " + listed(candidates);
  return "the choices include " + listed(candidates.first(kMostListed));
}

std::string plain_typography(std::string_view text) {
  static constexpr std::pair<std::string_view, std::string_view> kSubstitutes[] = {
      {"\u2212", "-"}, {"\u00D7", "*"}, {"\u00B7", "*"},  {"\u22C5", "*"},  {"\u00F7", "/"},     {"\u00A0", " "},
      {"\u202F", " "}, {"\u2009", " "}, {"\u200B", ""},   {"\u201C", "\""}, {"\u201D", "\""},    {"\u2018", "'"},
      {"\u2019", "'"}, {"\u2082", "2"}, {"\u2264", "<="}, {"\u2265", ">="}, {"\u00B5", "u"},     {"\u03BC", "u"},
      {"\u2011", "-"}, {"\uFF08", "("}, {"\uFF09", ")"},  {"\u2010", "-"},  {"\uFFE5", "\u00A5"}};
  std::string result(text);
  if (is_ascii(text)) return result;
  for (const auto& [fancy, plain] : kSubstitutes) result = replaced(std::move(result), fancy, plain);
  return with_plain_powers(result);
}

std::size_t width_of(const std::string& text) {
  return text.size() + 2 * text.size() - fmt::formatted_size("{:<{}}", text, 2 * text.size());
}

}  // namespace giveortake

#include "base/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <sstream>
#include <utility>

#include "base/input_error.hpp"

namespace giveortake {
namespace {

/// Insertions, deletions, substitutions and swaps of neighbours.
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

std::optional<std::string> converted(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text;
  char* from = bytes.data();
  std::size_t left = bytes.size();
  for (bool stuck = false; left > 0 && !stuck;) {
    char buffer[1 << 14];
    char* to = buffer;
    std::size_t room = sizeof buffer;
    iconv(converter, &from, &left, &to, &room);
    text.append(buffer, to);
    stuck = to == buffer;
  }
  iconv_close(converter);
  return left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

/// The length of the UTF-8 character at the start, or 0 if it is malformed.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead >= 0xF0 ? 4 : (lead >= 0xE0 ? 3 : 2);
  const bool whole = lead >= 0xC2 && lead <= 0xF4 && length <= text.size() &&
                     std::ranges::all_of(text.substr(1, length - 1), [](char c) { return (c & 0xC0) == 0x80; });
  return whole ? length : 0;
}

/// Control characters, and those that reverse the direction of what follows.
bool is_command(std::string_view character) {
  const auto between = [&](std::string_view first, std::string_view last) {
    return first <= character && character <= last;
  };
  // NOLINTBEGIN(misc-misleading-bidirectional)
  return character < " " || between("\x7F", "\xC2\x9F") || between("\xE2\x80\xAA", "\xE2\x80\xAE") ||
         between("\xE2\x81\xA6", "\xE2\x81\xA9");
  // NOLINTEND(misc-misleading-bidirectional)
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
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

std::string decoded(std::string bytes) {
  const bool little_endian = bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[0] != 0 && bytes[1] == 0);
  const bool big_endian = bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == 0 && bytes[1] != 0);
  std::optional<std::string> text;
  if (little_endian || big_endian) {
    text = converted(bytes, little_endian ? "UTF-16LE" : "UTF-16BE");
  } else if (is_ascii(bytes)) {
    text = std::move(bytes);
  } else if (text = converted(bytes, "UTF-8"); !text) {
    text = converted(bytes, "WINDOWS-1252");
  }
  if (!text || text->find('\0') != std::string::npos)
    throw InputError("this is not a text file", "save it as UTF-8 text");
  while (text->starts_with("\uFEFF")) text->erase(0, 3);
  return std::move(*text);
}

std::string plain_typography(std::string_view text) {
  static constexpr std::pair<std::string_view, std::string_view> kSubstitutes[] = {
      {"\u2212", "-"},  {"\u00D7", "*"},  {"\u00B7", "*"},  {"\u22C5", "*"}, {"\u00F7", "/"},
      {"\u00A0", " "},  {"\u202F", " "},  {"\u2009", " "},  {"\u200B", ""},  {"\u201C", "\""},
      {"\u201D", "\""}, {"\u2018", "'"},  {"\u2019", "'"},  {"\u2082", "2"}, {"\u00B2", "^2"},
      {"\u00B3", "^3"}, {"\u2264", "<="}, {"\u2265", ">="}, {"\u00B5", "u"}, {"\u03BC", "u"}};
  std::string result(text);
  if (is_ascii(text)) return result;
  for (const auto& [fancy, plain] : kSubstitutes) result = replaced(std::move(result), fancy, plain);
  return result;
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, character_length(text));
    if (character == "\n" || character == "\t" || character == "\r") {
      safe += ' ';
    } else {
      safe += character.empty() || is_command(character) ? "\uFFFD" : character;
    }
    text.remove_prefix(std::max<std::size_t>(character.size(), 1));
  }
  return safe;
}

}  // namespace giveortake

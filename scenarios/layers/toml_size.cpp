#include <fmt/format.h>

#include <algorithm>

#include "scenarios/layers/toml.hpp"

namespace giveortake {
namespace {

/// The position of the last character of the comment or string that starts at `at`.
std::size_t end_of_text(std::string_view text, std::size_t at) {
  const char opener = text[at];
  if (opener == '#') return std::min(text.find('\n', at), text.size()) - 1;
  const std::string triple(3, opener);
  const bool multiline = text.substr(at).starts_with(triple);
  for (at += multiline ? 3 : 1; at < text.size(); ++at) {
    if (text[at] == '\\' && opener == '"') {
      ++at;
    } else if (!multiline && (text[at] == opener || text[at] == '\n')) {
      return at;
    } else if (text[at] == opener && text.substr(at).starts_with(triple)) {
      return std::min(text.find_first_not_of(opener, at), text.size()) - 1;
    }
  }
  return text.size();
}

}  // namespace

void require_parsable_size(std::string_view text, const std::string& origin) {
  constexpr std::size_t kMostDots = 16;
  std::size_t entries = 0;
  std::size_t dots = 0;
  const auto place = [&](std::size_t at) {
    return Place{origin, static_cast<int>(std::ranges::count(text.substr(0, at), '\n')) + 1};
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '#' || c == '"' || c == '\'') at = end_of_text(text, at);
    if (c == '\n' || c == '=' || c == ',') dots = 0;
    if (c == '.' && ++dots > kMostDots)
      throw InputError(fmt::format("a key has more than {} dots", kMostDots),
                       "put text in quotes, and a # before a comment", place(at));
    if ((c == '=' || c == ',' || c == '[' || c == '.') && ++entries > limits::kEntries) {
      throw InputError(
          fmt::format("the file passes the limit of {} keys and list items", limits::kEntries),
          fmt::format("a scenario takes up to {} inputs; read long lists with empirical()", limits::kInputs),
          place(at));
    }
  }
}

}  // namespace giveortake

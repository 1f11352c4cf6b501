#include "base/place.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace giveortake {
namespace {

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

int characters_in(std::string_view text) { return static_cast<int>(std::ranges::count_if(text, starts_character)); }

/// The bytes that its first `count` characters take.
std::size_t bytes_of(std::string_view text, int count) {
  return std::ranges::find_if(text, [&](char byte) { return starts_character(byte) && count-- <= 0; }) -
         text.begin();
}

/// The source from the start of the place's line.
std::string_view from_line(const Place& place) {
  std::string_view rest = *place.source;
  for (int line = 1; line < place.line; ++line) rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  return rest;
}

}  // namespace

Place Place::within(std::string origin, std::shared_ptr<const std::string> source, TextSpan span) {
  const std::string_view text = *source;
  return {std::move(origin), 0, 1 + characters_in(text.substr(0, span.begin)),
          characters_in(text.substr(span.begin, span.end - span.begin)), std::move(source)};
}

std::string Place::str() const {
  if (line == 0) return origin;
  return column == 0 ? fmt::format("{}:{}", origin, line) : fmt::format("{}:{}:{}", origin, line, column);
}

Place Place::narrowed_to(std::string_view text, TextSpan span) const {
  constexpr std::size_t kLongestOpening = 5;  // three quotes and a line ending
  if (!source || column == 0) return *this;
  const std::string_view rest = from_line(*this);
  const std::size_t start = bytes_of(rest, column - 1);
  const std::size_t found = rest.substr(0, start + kLongestOpening + text.size()).find(text, start);
  if (found == std::string_view::npos) return *this;

  const std::string_view before = rest.substr(0, found + span.begin);
  Place narrow = *this;
  if (line > 0) narrow.line += static_cast<int>(std::ranges::count(before, '\n'));
  narrow.column = 1 + characters_in(line > 0 ? before.substr(before.rfind('\n') + 1) : before);
  narrow.width = characters_in(text.substr(span.begin, span.end - span.begin));
  return narrow;
}

std::string Place::excerpt() const {
  constexpr int kMostBefore = 50;  // characters; with the rest, a line that a terminal seldom wraps
  constexpr std::size_t kMostMarked = 50;
  constexpr std::size_t kMostAfter = 30;
  if (!source || column == 0) return {};
  std::string_view text = from_line(*this);
  if (line > 0) text = text.substr(0, text.find_first_of("\r\n"));
  const std::size_t first = bytes_of(text, column - 1 - kMostBefore);
  const std::size_t start = bytes_of(text, column - 1);
  const std::size_t end = start + bytes_of(text.substr(start), width);

  const std::string before = (first > 0 ? "..." : "") + printable(text.substr(first, start - first));
  const std::string marked = printable(shortened(text.substr(start, end - start), kMostMarked));
  const std::string number = line > 0 ? std::to_string(line) + " " : "";
  return fmt::format("  {}| {}{}{}\n  {:{}}| {:{}}{:~<{}}\n", number, before, marked,
                     printable(shortened(text.substr(end), kMostAfter)), "", number.size(), "", width_of(before),
                     "^", width_of(marked));
}

}  // namespace giveortake

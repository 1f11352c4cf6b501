#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace giveortake {

/// Bytes of a text, from `begin` up to, but not including, `end`.
struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Where a user wrote something: in a file, or in an option such as `--set x=0`.
struct Place {
  std::string origin;
  int line = 0;    // from 1; 0 where the origin has no lines
  int column = 0;  // in characters, from 1; 0 if it is not known
  int width = 0;
  std::shared_ptr<const std::string> source;  // the whole file or option

  /// That span of `source`, which is one line.
  static Place within(std::string origin, std::shared_ptr<const std::string> source, TextSpan span);

  /// "model.toml:8:26".
  [[nodiscard]] std::string str() const;

  /// A span of the text that stands here. It stays whole if the source spells that text otherwise, as with escapes.
  [[nodiscard]] Place narrowed_to(std::string_view text, TextSpan span) const;

  /// Its line with a caret under it, safe on a terminal; empty if there is no source.
  [[nodiscard]] std::string excerpt() const;
};

}  // namespace giveortake

#pragma once

#include <stdexcept>
#include <string>

#include "base/place.hpp"

namespace giveortake {

/// A mistake in what the user supplied, as opposed to a fault of the program or the machine.
class InputError : public std::invalid_argument {
 public:
  explicit InputError(const std::string& cause, std::string hint = {}, Place place = {});

  /// what(), less the subject before it.
  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] const std::string& hint() const { return hint_; }
  [[nodiscard]] const Place& place() const { return place_; }

  /// The cause and the way forward, on one line.
  [[nodiscard]] std::string with_hint() const;
  /// The same after the place and, below, its line with a caret. It is safe on a terminal.
  [[nodiscard]] std::string in_full() const;

  /// For a parser, which knows its text but not where that stands. The first span to be given is kept.
  [[nodiscard]] InputError pointing_at(std::string_view text, TextSpan span) const;

  /// With that place, narrowed to any span, and with `subject` before its cause.
  [[nodiscard]] InputError placed(const Place& place, const std::string& subject) const;

 private:
  std::string cause_;
  std::string hint_;
  Place place_;
  std::string parsed_text_;
  TextSpan span_;
};

/// Calls `action`. An InputError that has no place yet is given this one, and `subject` before its cause.
template <class Action>
decltype(auto) blaming(const Place& place, const std::string& subject, Action&& action) {
  try {
    return action();
  } catch (const InputError& error) {
    if (!error.place().origin.empty()) throw;
    throw error.placed(place, subject);
  }
}

/// Calls `action`. An InputError that points at nothing yet will point at that span of `text`.
template <class Action>
decltype(auto) pointing_at(std::string_view text, TextSpan span, Action&& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw error.pointing_at(text, span);
  }
}

}  // namespace giveortake

#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace giveortake {

/// Where a user wrote something: a file and line, or an option such as `--set pue=0`.
struct Place {
  std::string origin;
  int line = 0;  // from 1; 0 where the origin has no lines

  [[nodiscard]] std::string str() const { return line > 0 ? origin + ":" + std::to_string(line) : origin; }
};

/// A mistake in what the user supplied, as opposed to a fault of the program or the machine.
class InputError : public std::invalid_argument {
 public:
  explicit InputError(const std::string& cause, std::string hint = {}, Place place = {})
      : std::invalid_argument(cause), hint_(std::move(hint)), place_(std::move(place)) {}

  [[nodiscard]] const std::string& hint() const { return hint_; }
  [[nodiscard]] const Place& place() const { return place_; }

  /// The cause and the way forward, on one line; and the same after the place.
  [[nodiscard]] std::string with_hint() const { return what() + (hint_.empty() ? "" : "; " + hint_); }
  [[nodiscard]] std::string in_full() const {
    return (place_.origin.empty() ? "" : place_.str() + ": ") + with_hint();
  }

 private:
  std::string hint_;
  Place place_;
};

/// Calls `action`. An InputError that has no place yet is given this one, and `subject` before its cause.
template <class Action>
decltype(auto) blaming(const Place& place, const std::string& subject, Action&& action) {
  try {
    return action();
  } catch (const InputError& error) {
    if (!error.place().origin.empty()) throw;
    throw InputError(subject.empty() ? error.what() : subject + ": " + error.what(), error.hint(), place);
  }
}

}  // namespace giveortake

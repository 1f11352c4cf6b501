#include "base/input_error.hpp"

#include <utility>

#include "base/encoding.hpp"

namespace giveortake {

InputError::InputError(const std::string& cause, std::string hint, Place place)
    : std::invalid_argument(cause), cause_(cause), hint_(std::move(hint)), place_(std::move(place)) {}

std::string InputError::with_hint() const { return what() + (hint_.empty() ? "" : "; " + hint_); }

std::string InputError::in_full() const {
  const std::string line = printable((place_.origin.empty() ? "" : place_.str() + ": ") + with_hint());
  const std::string excerpt = place_.excerpt();
  return excerpt.empty() ? line : line + "\n" + excerpt.substr(0, excerpt.size() - 1);
}

InputError InputError::pointing_at(std::string_view text, TextSpan span) const {
  InputError pointing = *this;
  if (parsed_text_.empty()) {
    pointing.parsed_text_ = text;
    pointing.span_ = span;
  }
  return pointing;
}

InputError InputError::placed(const Place& place, const std::string& subject) const {
  InputError error(subject.empty() ? what() : subject + ": " + what(), hint_,
                   parsed_text_.empty() ? place : place.narrowed_to(parsed_text_, span_));
  error.cause_ = cause_;
  return error;
}

}  // namespace giveortake

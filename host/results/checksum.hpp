#pragma once

#include <span>
#include <string_view>

#include "kernels/random.hpp"

namespace giveortake {

template <class Numbers>
std::string_view bytes_of(const Numbers& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), std::span(numbers).size_bytes()};
}

/// Of a sequence of texts. It shows accidents and casual edits. It is no defence against a forger; `verify` is.
class Checksum {
 public:
  Checksum& add(std::string_view text) { return extend(text).end_text(); }

  /// For a text that comes in pieces: each in turn, and then end_text().
  Checksum& extend(std::string_view piece) {
    text_ = stream_id(piece, text_);
    return *this;
  }

  Checksum& end_text() {
    value_ = (value_ << 7 | value_ >> 57) * 31 + text_;
    text_ = stream_id({});
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
  std::uint64_t text_ = stream_id({});
};

}  // namespace giveortake

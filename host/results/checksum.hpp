#pragma once

#include <string_view>
#include <vector>

#include "kernels/random.hpp"

namespace giveortake {

/// Shows accidents and casual edits. It is no defence against a forger; `verify` is.
class Checksum {
 public:
  Checksum& add(std::string_view text) {
    value_ = (value_ << 7 | value_ >> 57) * 31 + stream_id(text);
    return *this;
  }

  template <class Number>
  Checksum& add(const std::vector<Number>& numbers) {
    return add({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

}  // namespace giveortake

#pragma once

#include <string_view>

namespace giveortake {

/// A number as a person types it: 2.788M, 30.84 million, 95%, $2, 8,930.
struct Literal {
  double value = 0;
  int suffix_exponent = 0;  // 6 for M or million, -2 for %
  bool dollar = false;
  std::size_t length = 0;  // of its text

  [[nodiscard]] bool is_percentage() const { return suffix_exponent == -2; }
};

bool starts_with_number(std::string_view text);

/// Reads the unsigned number at the start of `text`, rounding once, so that 8.2M is exactly 8,200,000. Commas and
/// spaces may group its digits only if it `stands_alone`. Throws InputError for what could be read two ways.
Literal scan_number(std::string_view text, bool stands_alone);

}  // namespace giveortake

#pragma once

#include <functional>

#include "scenarios/language/syntax.hpp"

namespace giveortake {

/// A statement of evidence, cut at its signs: `price < $2/h`, `1 < a + b < 2`, `days = 50 to 70`, or a yes or no
/// alone.
struct Relation {
  /// A formula if it names a quantity. Otherwise it is a value, which may have commas and a unit as formulas may
  /// not.
  struct Side {
    std::string text;
    std::optional<Expression> formula;
  };

  /// `is_known` tells `2 / price` from `2 / h`. Throws InputError.
  Relation(std::string_view text, const std::function<bool(const std::string&)>& is_known);

  [[nodiscard]] std::vector<std::string> names() const;
  /// The statement, with each name as `rename` gives it.
  [[nodiscard]] std::string spelled(const std::function<std::string(const std::string&)>& rename) const;

  std::vector<Side> sides;
  std::vector<std::string> signs;  // between them: <, <=, >, >=, =, == or !=
};

}  // namespace giveortake

#pragma once

#include <variant>

#include "scenarios/language/value.hpp"

namespace giveortake {

/// Text as the user wrote it, where they wrote it, and what it means. To change the text, make a new one.
class Written {
 public:
  Written(std::string text = {}, Place place = {}) : text(std::move(text)), place(std::move(place)) {}
  Written(Expression formula, Place place);
  static Written flag(bool is_set, Place place = {});

  // It is parsed when it is first asked for, since a later layer may replace it unread; copies share the result.
  // Each throws InputError, without the place.
  [[nodiscard]] const Value& value() const;
  [[nodiscard]] const Expression& formula() const;
  [[nodiscard]] const Unit& unit() const;
  [[nodiscard]] bool is_set() const { return std::get<bool>(*meaning_); }

  std::string text;
  Place place;

 private:
  using Meaning = std::variant<std::monostate, bool, Value, Expression, Unit>;

  template <class Parsed, class Parse>
  const Parsed& parsed(Parse parse) const;

  mutable std::shared_ptr<const Meaning> meaning_;
};

}  // namespace giveortake

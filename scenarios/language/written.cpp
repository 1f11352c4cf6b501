#include "scenarios/language/written.hpp"

namespace giveortake {

Written::Written(Expression formula, Place place)
    : text(formula.spelled()), place(std::move(place)), meaning_(std::make_shared<Meaning>(std::move(formula))) {}

Written Written::flag(bool is_set, Place place) {
  Written written(is_set ? "true" : "false", std::move(place));
  written.meaning_ = std::make_shared<Meaning>(is_set);
  return written;
}

template <class Parsed, class Parse>
const Parsed& Written::parsed(Parse parse) const {
  if (!meaning_) meaning_ = std::make_shared<Meaning>(std::in_place_type<Parsed>, parse(text));
  return std::get<Parsed>(*meaning_);
}

const Value& Written::value() const {
  return parsed<Value>([](std::string_view source) { return Value(source); });
}

const Expression& Written::formula() const { return parsed<Expression>(parse_formula); }
const Unit& Written::unit() const { return parsed<Unit>(Unit::parse); }

}  // namespace giveortake

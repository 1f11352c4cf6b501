#include "scenarios/model/scenario.hpp"

#include <algorithm>

#include "base/lookup.hpp"

namespace giveortake {

std::span<const KeySpelling> key_spellings() {
  using enum Quantity::Key;
  using Type = KeySpelling::Type;
  static constexpr KeySpelling kAll[] = {
      {"value", kValue, Type::kNumberOrText, true, false},
      {"formula", kFormula, Type::kNumberOrText, false, true},
      {"follows_from", kFollowsFrom, Type::kText, true, true},
      {"fitted_with", kFittedWith, Type::kText, true, false},
      {"unit", kUnit, Type::kText, true, true},
      {"published", kPublished, Type::kNumberOrText, true, false},
      {"optional", kOptional, Type::kFlag, true, true},
      {"fallback", kFallback, Type::kFlag, true, true},
      {"shared_as", kSharedAs, Type::kText, true, false},
      {"between_rows", kBetweenRows, Type::kNumberOrText, true, false},
      {"between_rows_why", kBetweenRowsWhy, Type::kText, true, false},
      {"report", kReport, Type::kFlag, true, true},
      {"label", kLabel, Type::kText, true, true},
      {"called", kCalled, Type::kText, true, true},
      {"says", kSays, Type::kText, true, true},
      {"wider", kWider, Type::kText, false, true},
      {"cues", kCues, Type::kText, true, true},
      {"only_if_named", kOnlyIfNamed, Type::kFlag, true, true},
      {"undisputed", kUndisputed, Type::kFlag, true, false},
      {"scope", kScope, Type::kText, true, true},
      {"headline", kHeadline, Type::kNumberOrText, false, true},
      {"headline_by", kHeadlineBy, Type::kText, false, true},
      {"headline_warning", kHeadlineWarning, Type::kText, false, true},
      {"counterpart", kCounterpart, Type::kText, false, true},
      {"basis", kBasis, Type::kText, true, false},
      {"estimated_by", kEstimatedBy, Type::kText, true, false},
      {"source", kSource, Type::kText, true, true},
      {"date", kDate, Type::kNumberOrText, true, false},
      {"about", kAbout, Type::kText, true, true},
      {"question", kQuestion, Type::kText, true, false},
      {"example", kExample, Type::kText, true, false},
  };
  return kAll;
}

const Written* Quantity::find(Key key) const {
  const auto found = fields.find(key);
  return found == fields.end() ? nullptr : &found->second;
}

std::string Quantity::text(Key key) const {
  const Written* written = find(key);
  return written == nullptr ? "" : written->text;
}

bool Quantity::flag(Key key, bool by_default) const {
  const Written* written = find(key);
  return written == nullptr ? by_default : written->is_set();
}

bool Quantity::is_defined() const { return find(Key::kValue) != nullptr || find(Key::kFormula) != nullptr; }

bool Quantity::is_of_definition(Key key) {
  using enum Key;
  constexpr Key kDefinition[] = {kValue,       kFormula, kFollowsFrom, kFittedWith, kBasis,
                                 kEstimatedBy, kSource,  kDate,        kAbout};
  return std::ranges::count(kDefinition, key) > 0;
}

void Quantity::forget_definition(bool becomes_output) {
  std::erase_if(fields, [](const auto& field) { return is_of_definition(field.first); });
  data.clear();
  if (is_output == becomes_output) return;
  is_output = becomes_output;
  for (const KeySpelling& spelling : key_spellings()) {
    if (spelling.for_inputs != spelling.for_outputs) fields.erase(spelling.key);
  }
  fields.erase(Key::kOptional);
  fields.erase(Key::kReport);
  if (!becomes_output) return;  // its `bounds_if_set` now hold
  fields.erase(Key::kLow);
  fields.erase(Key::kHigh);
}

const std::string& Quantity::drawn_as() const {
  const Written* shared = find(Key::kSharedAs);
  return shared == nullptr ? name : shared->text;
}

std::string Quantity::subject() const { return (is_output ? "output " : "input ") + quoted_text(name); }

std::string Statement::subject() const { return "the statement " + quoted_text(that.text); }

const Quantity* Scenario::find(std::string_view name) const {
  const auto found = std::ranges::find(quantities, name, &Quantity::name);
  return found == quantities.end() ? nullptr : &*found;
}

std::vector<std::string> Scenario::names() const { return names_of(quantities, &Quantity::name); }

void Scenario::report(const std::function<bool(const Quantity&)>& is_wanted) {
  for (Quantity& quantity : quantities) {
    if (quantity.is_defined() && is_wanted(quantity))
      quantity.fields[Quantity::Key::kReport] = Written::flag(true, quantity.place);
  }
  // As it will be stored, so that the outputs are in the same order when it is run again.
  std::stable_partition(quantities.begin(), quantities.end(), [](const Quantity& one) { return !one.is_output; });
}

void Scenario::drop_correlations_of(const std::string& name) {
  std::erase_if(correlations, [&](const Correlation& pair) { return std::ranges::count(pair.between, name) > 0; });
}

}  // namespace giveortake

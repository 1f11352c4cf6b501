#include "host/results/array_plan.hpp"

#include "base/invariant.hpp"

namespace giveortake {
namespace {

using Kind = Schema::Kind;

Variable described(const Field& field, const Variable& holder) {
  Variable array = holder;
  const bool is_unnamed = field.array.name != nullptr && *field.array.name == 0;
  if (field.array.name == nullptr) array.name += (holder.name.empty() ? "" : "_") + std::string(field.key);
  if (field.array.name != nullptr && !is_unnamed) array.name = field.array.name;
  if (field.meaning != nullptr) {
    array.meaning = field.meaning;
  } else if (!is_unnamed) {
    array.meaning += (holder.meaning.empty() ? "" : ": ") + std::string(field.key);
  }
  array.measure = field.measure.value_or(holder.measure);
  array.is_from_bins |= field.is(field_traits::kFromBins);
  array.is_verified &= !field.is(field_traits::kUnverified);
  return array;
}

/// `array` is what one value here would be.
ArrayPlan plan_for(const Schema& schema, const Field* field, Variable array, std::size_t& count) {
  ArrayPlan plan{.schema = &schema, .field = field, .number = count++};
  if (schema.kind == Kind::kRecord) {
    for (const Field& member : schema.fields) {
      if (std::string_view(member.key) == "unit") array.unit_array = described(member, array).name;
    }
    for (const Field& member : schema.fields)
      plan.children.push_back(plan_for(*member.schema, &member, described(member, array), count));
  } else if (schema.item != nullptr) {
    invariant((field->dimensions.first == nullptr) == (schema.kind == Kind::kOptional),
              "each list and map has a dimension");
    const Texts outer = array.dimensions;
    for (const char* dimension : {field->dimensions.first, field->dimensions.second}) {
      if (dimension != nullptr) plan.own_dimensions.push_back(array.dimensions.emplace_back(dimension));
    }
    plan.array = {
        .name = std::string(Variable::kStructure) + (array.name.empty() ? field->key : array.name),
        .dimensions = schema.has_keys() ? array.dimensions : outer,
        .meaning = schema.has_keys() ? "the place of each entry, or 0 for none" : "how many entries there are",
        .values = Integers()};
    plan.children.push_back(plan_for(*schema.item, field, array, count));
  } else {
    if (array.measure != Measure::kAmount) array.unit_array.clear();
    if (schema.kind == Kind::kText) array.values = Texts();
    if (schema.kind == Kind::kInteger || schema.kind == Kind::kFlag) array.values = Integers();
    plan.array = std::move(array);
  }
  return plan;
}

}  // namespace

ArrayPlan ArrayPlan::of(const Schema& record) {
  std::size_t count = 0;
  return plan_for(record, nullptr, {}, count);
}

Variable ArrayPlan::coordinate(const std::string& dimension) const {
  if (schema->kind == Kind::kByLevel) return {dimension, {dimension}, "probability below a quantile"};
  return {.name = dimension, .dimensions = {dimension}, .meaning = "the name of each", .values = Texts()};
}

}  // namespace giveortake

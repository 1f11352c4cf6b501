// The one form of every answer: named arrays with dimensions and units. docs/results.md lists them.
#pragma once

#include <variant>

#include "base/records/schema.hpp"

namespace giveortake {

using Reals = std::vector<double>;
using Integers = std::vector<std::uint64_t>;
using Texts = std::vector<std::string>;
/// Of any shape, row by row.
using Array = std::variant<Reals, Integers, Texts>;

inline std::size_t size_of(const Array& array) {
  return std::visit([](const auto& list) { return list.size(); }, array);
}

struct Variable {
  std::string name;
  std::vector<std::string> dimensions;
  std::string meaning;
  Measure measure = Measure::kNote;
  std::string unit_array;  // for an amount: the array that has its unit, along its first dimensions
  bool is_from_bins = false;
  bool is_verified = true;
  Array values;  // NaN, 0 or empty where there is nothing

  /// It labels its one dimension.
  [[nodiscard]] bool is_coordinate() const { return dimensions.size() == 1 && dimensions[0] == name; }
  /// It only says which entries of other arrays exist, and in what order.
  [[nodiscard]] bool is_structure() const { return name.starts_with(kStructure); }

  static constexpr std::string_view kStructure = "present/";
};

struct Dataset {
  Named<std::size_t> dimensions;
  std::vector<Variable> variables;

  [[nodiscard]] const Variable* find(std::string_view name) const;
  [[nodiscard]] std::vector<std::size_t> shape_of(const Variable& variable) const;
  /// A position's label or, along a dimension that has none, its number.
  [[nodiscard]] std::string label(const std::string& dimension, std::size_t position) const;
  /// Empty for what is no amount.
  [[nodiscard]] std::string unit_of(const Variable& variable, std::size_t cell) const;
};

}  // namespace giveortake

#pragma once

#include "host/results/dataset.hpp"

namespace giveortake {

/// Where a field, and all within it, goes among the arrays. A number or a text is one array, along the dimensions
/// of the collections that hold it. A collection's own array says what it holds: for a list or an optional, its
/// length; for a map, each key's place in it from 1, or 0 for a key that only its neighbours have.
struct ArrayPlan {
  const Schema* schema;
  const Field* field;  // null at the root; an item has that of its collection
  Variable array;      // with no values; a record has none
  Texts own_dimensions;
  std::vector<ArrayPlan> children;
  std::size_t number = 0;  // in the order of the tree

  static ArrayPlan of(const Schema& record);

  [[nodiscard]] bool has_array() const {
    return schema->kind != Schema::Kind::kRecord && schema->kind != Schema::Kind::kRows;
  }
  [[nodiscard]] bool is_matrix() const { return own_dimensions.size() == 2; }
  /// For a map: the array that holds the labels of one of its dimensions.
  [[nodiscard]] Variable coordinate(const std::string& dimension) const;
};

}  // namespace giveortake

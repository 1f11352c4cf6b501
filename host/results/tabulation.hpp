// Between a record and its arrays, with nothing lost either way.
#pragma once

#include <map>
#include <set>

#include "host/results/array_plan.hpp"

namespace giveortake {

/// A record as arrays. Rows that are spooled come a part at a time, so that they are never all in memory.
class Tabulation {
 public:
  /// The record must outlive it.
  explicit Tabulation(Ref record);

  /// That of the spooled rows; empty if it has none.
  [[nodiscard]] const std::string& row_dimension() const { return row_dimension_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }

  /// Every array, but with only these rows.
  [[nodiscard]] Dataset part(std::size_t first_row, std::size_t rows) const;
  [[nodiscard]] Dataset whole() const { return part(0, rows_); }

 private:
  struct Axis {
    Texts labels;
    std::map<std::string, std::size_t> positions;
    std::size_t size = 0;
  };
  class Filler;

  void survey(const ArrayPlan& plan, Ref value);

  Ref record_;
  ArrayPlan plan_;
  std::map<std::string, Axis> axes_;
  std::set<std::size_t> used_;  // the collections that are not empty everywhere
  std::string row_dimension_;
  std::size_t rows_ = 0;
};

/// Every array that such a record can have, with no values.
std::vector<Variable> declared_arrays(const Schema& record);

/// The dimension of its spooled rows; empty if it has none.
std::string row_dimension_of(const Schema& record);

/// A field whose array is missing stays as it was. Spooled rows are added to those already there. Throws
/// std::out_of_range if the arrays do not fit each other.
void read_arrays(const Dataset& dataset, Ref record);

}  // namespace giveortake

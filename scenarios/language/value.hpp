#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "distributions/distribution.hpp"
#include "scenarios/language/syntax.hpp"
#include "scenarios/language/units.hpp"

namespace giveortake {

/// The file and column that an empirical() names.
struct DataReference {
  std::string file;
  std::string column;  // empty for a file's only column

  [[nodiscard]] std::string key() const { return column.empty() ? file : file + ":" + column; }
};

/// The columns that a value has read, by DataReference::key().
using DataColumns = std::map<std::string, std::shared_ptr<const std::vector<double>>>;

/// An input's value, parsed. Every method throws InputError where the text is at fault.
class Value {
 public:
  explicit Value(std::string_view text);

  [[nodiscard]] bool is_constant() const;
  /// The unit written with it, if any.
  [[nodiscard]] const std::optional<std::string>& written_unit() const { return written_unit_; }
  [[nodiscard]] bool has_dollar() const;
  /// Whether its numbers take their meaning from the input's unit. 0, inf and a bare 95% need none.
  [[nodiscard]] bool leans_on(const Unit& unit) const;
  [[nodiscard]] std::vector<DataReference> data_references() const;

  /// Converted to `unit`. May be infinite.
  [[nodiscard]] double constant(const Unit& unit) const;
  /// Converted to `unit`, and cut off at `bounds`.
  [[nodiscard]] Distribution distribution(const Unit& unit, Range bounds, const DataColumns& data,
                                          std::vector<std::string>& warnings) const;

 private:
  [[nodiscard]] bool is_share() const;
  [[nodiscard]] long double conversion(const std::optional<std::string>& written, const Unit& unit) const;
  void refuse_ambiguities() const;

  std::string text_;
  Expression expression_;
  std::vector<std::optional<double>> constants_;  // for each term
  std::optional<std::string> written_unit_;
};

/// A pure number as people type it, such as an option's: "10M", "95%".
double parse_number(std::string_view text);

}  // namespace giveortake

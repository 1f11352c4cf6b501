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
  /// The unit that a sign before its numbers stands for, if any.
  [[nodiscard]] std::string_view currency() const { return currency_; }
  /// Whether a number in it has a suffix such as k or million.
  [[nodiscard]] bool has_multiplier() const;
  /// Whether its numbers take their meaning from the input's unit. 0, inf and a bare 95% need none.
  [[nodiscard]] bool leans_on(const Unit& unit) const;
  [[nodiscard]] std::vector<DataReference> data_references() const;

  /// Where it could also have been meant otherwise: how it is read, and how to write the other reading.
  [[nodiscard]] std::vector<std::string> doubts(const Unit& unit) const;

  /// Converted to `unit`. May be infinite.
  [[nodiscard]] double constant(const Unit& unit) const;
  /// How far a constant may have been rounded as it was written, as a share of itself.
  [[nodiscard]] double relative_rounding() const;
  /// Of `A to B`, converted to `unit`; nothing for any other form.
  struct Interval {
    Range ends;
    double confidence;
  };
  [[nodiscard]] std::optional<Interval> interval(const Unit& unit) const;
  /// Converted to `unit`, and cut off at `bounds`.
  [[nodiscard]] Distribution distribution(const Unit& unit, Range bounds, const DataColumns& data,
                                          std::vector<std::string>& warnings) const;

 private:
  /// Its constants, and what to multiply them by to have them in the wanted unit.
  struct Reading {
    Constants constants;
    long double factor;
    std::vector<std::string> doubts;
  };

  [[nodiscard]] Reading read(const Unit& unit) const;
  [[nodiscard]] Unit parsed(const std::string& written, const Unit& unit) const;
  [[nodiscard]] Unit implied_unit(const Unit& unit) const;
  [[nodiscard]] long double conversion(const Unit& own, const Unit& unit) const;

  std::string text_;
  Expression expression_;
  Constants constants_;
  std::string_view currency_;
  std::optional<std::string> written_unit_;
};

/// A pure number as people type it, such as an option's: "10M", "95%".
double parse_number(std::string_view text);

}  // namespace giveortake

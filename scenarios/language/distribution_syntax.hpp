#pragma once

#include "scenarios/language/value.hpp"

namespace giveortake {

/// Turns the terms of a value into a distribution, in the unit that its numbers were written in.
class DistributionReader {
 public:
  DistributionReader(const Expression& expression, const Constants& constants, Range bounds,
                     const DataColumns& data, std::vector<std::string>& warnings)
      : expression_(expression), constants_(constants), bounds_(bounds), data_(data), warnings_(warnings) {}

  Distribution read(std::size_t index);
  [[nodiscard]] Value::Interval stated_interval(const Term& term) const;

  static DataReference reference(const Expression& expression, const Term& call);

 private:
  [[nodiscard]] double number(std::size_t index) const;
  [[nodiscard]] const std::vector<std::size_t>& list(std::size_t index) const;
  [[nodiscard]] std::vector<double> numbers(const std::vector<std::size_t>& indices) const;
  Distribution interval(const Term& term);
  Distribution call(const Term& term);

  const Expression& expression_;
  const Constants& constants_;
  Range bounds_;
  const DataColumns& data_;
  std::vector<std::string>& warnings_;
  std::size_t parts_ = 0;
};

}  // namespace giveortake

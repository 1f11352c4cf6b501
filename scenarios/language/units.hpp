#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace giveortake {

/// A product of powers of named units. The default is a pure number.
class Unit {
 public:
  static constexpr std::size_t kDimensions = 14;
  using Dimension = std::array<double, kDimensions>;

  /// "USD/h", "g CO2e/kWh", "m/s^2". Throws InputError.
  static Unit parse(std::string_view text);
  /// The same for a quantity of a known kind, which settles names such as "pound" and narrows any hint. It may
  /// still be of another kind.
  static Unit parse_as(std::string_view text, const Unit& wanted);

  Unit operator*(const Unit& other) const;
  Unit operator/(const Unit& other) const { return *this * other.power(-1); }
  [[nodiscard]] Unit power(double exponent) const;

  [[nodiscard]] bool converts_to(const Unit& other) const;
  [[nodiscard]] bool is_dimensionless() const { return converts_to(Unit()); }
  /// How many of `other` make one of this. Long, so that a conversion rounds only once.
  [[nodiscard]] long double in(const Unit& other) const { return size_ / other.size_; }
  /// Whether one of its factors is exactly this symbol, to the first power.
  [[nodiscard]] bool has_factor(std::string_view symbol) const;
  /// The code of the money that it counts, or nothing.
  [[nodiscard]] std::string currency() const;

  /// USD for "million USD".
  [[nodiscard]] Unit without_multiplier() const;
  /// The same dimension with what cancels taken out: g for W*h*g/kWh.
  [[nodiscard]] Unit tidied() const;

  /// Text that `parse` reads back; empty for a pure number.
  [[nodiscard]] std::string str() const;
  /// For messages: "in kWh", or "a pure number".
  [[nodiscard]] std::string described() const;

 private:
  struct Factor {
    std::string symbol;
    double exponent;
  };
  friend class UnitParser;

  std::vector<Factor> factors_;
  Dimension dimension_{};
  long double size_ = 1;  // in base units
};

}  // namespace giveortake

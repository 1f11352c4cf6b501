#include "scenarios/language/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scenarios/language/unit_names.hpp"

namespace giveortake {

Unit Unit::operator*(const Unit& other) const {
  Unit product = *this;
  product.size_ *= other.size_;
  for (std::size_t i = 0; i < kDimensions; ++i) product.dimension_[i] += other.dimension_[i];
  for (const Factor& factor : other.factors_) {
    const auto same = std::ranges::find(product.factors_, factor.symbol, &Factor::symbol);
    if (same == product.factors_.end()) {
      product.factors_.push_back(factor);
    } else if (std::abs(same->exponent += factor.exponent) < 1e-9) {
      product.factors_.erase(same);
    }
  }
  if (product.factors_.empty()) return {};
  return product;
}

Unit Unit::power(double exponent) const {
  if (exponent == 0) return {};
  Unit result = *this;
  result.size_ = std::pow(size_, static_cast<long double>(exponent));
  for (double& part : result.dimension_) part *= exponent;
  for (Factor& factor : result.factors_) factor.exponent *= exponent;
  return result;
}

bool Unit::converts_to(const Unit& other) const {
  return std::ranges::equal(dimension_, other.dimension_,
                            [](double a, double b) { return std::abs(a - b) < 1e-9; });
}

bool Unit::has_factor(std::string_view symbol) const {
  return std::ranges::any_of(factors_,
                             [&](const Factor& factor) { return factor.symbol == symbol && factor.exponent == 1; });
}

std::string Unit::currency() const {
  for (const char* code : {"USD", "EUR", "GBP", "CNY", "JPY"}) {
    if (dimension_.at(find_unit(code).value().dimension) > 0) return code;
  }
  return {};
}

Unit Unit::without_multiplier() const {
  Unit rest = *this;
  for (const char* multiplier : {"thousand", "million", "billion", "trillion"}) {
    if (has_factor(multiplier)) rest = rest / parse(multiplier);
  }
  return rest;
}

Unit Unit::tidied() const {
  if (factors_.size() == 1 && factors_[0].exponent == 1) return *this;
  Unit rest;
  for (const Factor& factor : factors_) {
    Unit single = parse(factor.symbol);
    if (single.is_dimensionless()) continue;
    if (factor.exponent > 0 && converts_to(single)) return single;
    rest = rest * single.power(factor.exponent);
  }
  return is_dimensionless() ? Unit() : rest;
}

std::string Unit::str() const {
  std::string above;
  std::string below;
  for (const Factor& factor : factors_) {
    const double size = std::abs(factor.exponent);
    const std::string text =
        std::abs(size - 1) < 1e-9 ? factor.symbol : fmt::format("{}^{:.15g}", factor.symbol, size);
    if (factor.exponent < 0) {
      below += "/" + text;
    } else {
      above += above.empty() ? text : "*" + text;
    }
  }
  return (above.empty() && !below.empty() ? "1" : above) + below;
}

std::string Unit::described() const { return factors_.empty() ? "a pure number" : "in " + str(); }

}  // namespace giveortake

#pragma once

#include <Eigen/Core>
#include <Eigen/LU>
#include <cmath>
#include <numbers>

#include "distributions/curve.hpp"

namespace giveortake::chebyshev {

template <class Real>
using Values = Eigen::Matrix<double, kTermsOf<Real>, 1>;

/// Ascending Chebyshev nodes on [-1, 1].
template <class Real>
const Values<Real>& nodes() {
  static const Values<Real> all = Values<Real>::NullaryExpr(
      [](Eigen::Index i) { return -std::cos(std::numbers::pi * (static_cast<double>(i) + 0.5) / kTermsOf<Real>); });
  return all;
}

/// The polynomial through these values at the nodes.
template <class Real>
PolynomialOf<Real> interpolate(const Values<Real>& values) {
  constexpr int kTerms = kTermsOf<Real>;
  using Square = Eigen::Matrix<double, kTerms, kTerms>;
  static const Square inverse = Square(Square::NullaryExpr([](Eigen::Index i, Eigen::Index power) {
                                  return std::pow(nodes<Real>()[i], power);
                                })).inverse();
  const double middle = values[kTerms / 2];  // taken out first, so that an offset costs no digits
  Values<Real> exact = inverse * (values.array() - middle).matrix();
  exact[0] += middle;
  PolynomialOf<Real> polynomial{};
  for (int power = 0; power < kTerms; ++power) polynomial.coefficient[power] = static_cast<Real>(exact[power]);
  return polynomial;
}

}  // namespace giveortake::chebyshev

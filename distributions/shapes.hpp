#pragma once

#include <memory>

#include "distributions/distribution.hpp"

/// The continuous families in standard form. Callers have checked the parameters.
namespace giveortake::shapes {

using Pointer = std::shared_ptr<const Shape>;

Pointer uniform();
Pointer triangular(double mode);  // on [0, 1]
Pointer loguniform(double low, double high);
Pointer normal();
Pointer exponentiated(const Distribution& logarithm);
Pointer negated(const Pointer& shape);
Pointer logistic_of(const Distribution& logit);  // on [0, 1]
Pointer beta(double a, double b);
Pointer gamma(double shape);
Pointer weibull(double shape);  // P(X > x) = exp(-x^shape)
Pointer pareto(double shape);   // P(X > x) = x^-shape, from 1
Pointer gumbel();               // of maxima: P(X <= x) = exp(-exp(-x))
Pointer student_t(double df);

/// The two-sided critical value of Student's t: 2.04 for 95% at 31 degrees of freedom.
double student_critical_value(double confidence, double df);

}  // namespace giveortake::shapes

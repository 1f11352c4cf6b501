#include "distributions/families.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "base/input_error.hpp"

namespace giveortake {
namespace {

using Values = std::span<const double>;

double positive(std::string_view name, double value) {
  if (value > 0) return value;
  throw InputError(fmt::format("'{}' must be above 0, but is {}", name, value));
}

/// Boost's series for the beta and gamma functions stop converging beyond this.
double moderate(std::string_view name, double value) {
  if (positive(name, value) <= 1e9) return value;
  throw InputError(fmt::format("'{}' is {}, above the limit of 1e9", name, value),
                   "a normal distribution is practically the same at that size");
}

void require_order(double low, double high) {
  if (low < high) return;
  throw InputError(fmt::format("the low end ({}) must be below the high end ({})", low, high),
                   low == high ? "for a fixed value, write the number alone" : "put the smaller number first");
}

Distribution stretched(shapes::Pointer shape, double low, double high) {
  require_order(low, high);
  return Distribution(std::move(shape), low, high - low).with_support({low, high});
}

/// Where the mode of (low, mode, high) lies, from 0 to 1.
double relative_mode(Values p) {
  require_order(p[0], p[2]);
  if (p[1] < p[0] || p[1] > p[2]) {
    throw InputError(fmt::format("the mode ({}) is outside the range {} to {}", p[1], p[0], p[2]));
  }
  return (p[1] - p[0]) / (p[2] - p[0]);
}

Distribution loguniform(Values p) {
  require_order(positive("low", p[0]), p[1]);
  return Distribution(shapes::loguniform(p[0], p[1]));
}

Distribution lognormal(double mu, double sigma) {
  return Distribution(shapes::exponentiated(Distribution(shapes::normal(), mu, sigma)));
}

Distribution lognormal_by_median(Values p) {
  if (p[1] <= 1) {
    throw InputError(fmt::format("'gsd' must be above 1, but is {}", p[1]),
                     "it is a factor: with gsd=1.5, two thirds of the values are within 1.5 times the median");
  }
  return lognormal(std::log(positive("median", p[0])), std::log(p[1]));
}

Distribution lognormal_by_mean(Values p) {
  const double variance = std::log1p(std::pow(positive("sd", p[1]) / positive("mean", p[0]), 2));
  if (!std::isnormal(variance)) throw InputError("'sd' and 'mean' are too far apart to compute with");
  return lognormal(std::log(p[0]) - variance / 2, std::sqrt(variance));
}

Distribution pert(Values p) {
  const double mode = relative_mode(p);
  return stretched(shapes::beta(1 + 4 * mode, 1 + 4 * (1 - mode)), p[0], p[2]);
}

Distribution bernoulli(Values p) {
  if (p[0] < 0 || p[0] > 1) throw InputError(fmt::format("'p' must be between 0 and 1, but is {}", p[0]));
  return discrete(std::vector{0.0, 1.0}, std::vector{1 - p[0], p[0]});
}

/// Weights run outwards from the mode, since exp(-mean) underflows from a mean of 746.
Distribution poisson(Values p) {
  if (p[0] == 0) return point_mass(0);
  const double mean = moderate("mean", p[0]);
  constexpr double kNegligible = 1e-200;
  std::deque<double> weights{1};
  auto first = static_cast<std::int64_t>(mean);
  for (std::int64_t k = first + 1; weights.back() > kNegligible; ++k) {
    weights.push_back(weights.back() * mean / static_cast<double>(k));
  }
  for (; first > 0 && weights.front() > kNegligible; --first) {
    weights.push_front(weights.front() * static_cast<double>(first) / mean);
  }
  std::vector<double> values(weights.size());
  std::iota(values.begin(), values.end(), static_cast<double>(first));
  return discrete(values, std::vector(weights.begin(), weights.end()));
}

}  // namespace

std::span<const Family> families() {
  // clang-format off
  static const std::vector<Family> all{
      {"uniform", {"low", "high"}, false, [](Values p) { return stretched(shapes::uniform(), p[0], p[1]); }},
      {"loguniform", {"low", "high"}, false, loguniform},
      {"normal", {"mean", "sd"}, false,
       [](Values p) { return Distribution(shapes::normal(), p[0], positive("sd", p[1])); }},
      {"lognormal", {"mu", "sigma"}, true, [](Values p) { return lognormal(p[0], positive("sigma", p[1])); }},
      {"lognormal", {"median", "gsd"}, true, lognormal_by_median},
      {"lognormal", {"mean", "sd"}, true, lognormal_by_mean},
      {"triangular", {"low", "mode", "high"}, false,
       [](Values p) { return stretched(shapes::triangular(relative_mode(p)), p[0], p[2]); }},
      {"pert", {"low", "mode", "high"}, false, pert},
      {"beta", {"a", "b"}, false,
       [](Values p) { return Distribution(shapes::beta(moderate("a", p[0]), moderate("b", p[1]))); }},
      {"gamma", {"shape", "scale"}, true,
       [](Values p) { return Distribution(shapes::gamma(moderate("shape", p[0])), 0, positive("scale", p[1])); }},
      {"weibull", {"shape", "scale"}, true,
       [](Values p) { return Distribution(shapes::weibull(positive("shape", p[0])), 0, positive("scale", p[1])); }},
      {"exponential", {"mean"}, true,
       [](Values p) { return Distribution(shapes::weibull(1), 0, positive("mean", p[0])); }},
      {"student_t", {"df", "loc", "scale"}, true,
       [](Values p) { return Distribution(shapes::student_t(moderate("df", p[0])), p[1], positive("scale", p[2])); }},
      {"pareto", {"scale", "shape"}, true,
       [](Values p) { return Distribution(shapes::pareto(positive("shape", p[1])), 0, positive("scale", p[0])); }},
      {"gumbel", {"loc", "scale"}, true,
       [](Values p) { return Distribution(shapes::gumbel(), p[0], positive("scale", p[1])); }},
      {"bernoulli", {"p"}, false, bernoulli},
      {"poisson", {"mean"}, false, poisson},
  };
  // clang-format on
  return all;
}

const Family* find_family(std::string_view name) {
  const auto all = families();
  const auto found = std::ranges::find(all, name, &Family::name);
  return found == all.end() ? nullptr : &*found;
}

std::string Family::usage() const {
  std::string list;
  for (const std::string_view parameter : parameters) {
    list += fmt::format("{}{}{}", list.empty() ? "" : ", ", parameter, needs_names ? "=" : "");
  }
  return fmt::format("{}({})", name, list);
}

Distribution Family::make(std::span<const double> values) const {
  try {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isfinite(values[i])) continue;
      throw InputError(fmt::format("'{}' must be finite, but is {}", parameters[i], values[i]));
    }
    return build(values);
  } catch (const InputError& error) {
    if (!error.hint().empty()) throw;
    throw InputError(error.what(), "the form is " + usage());
  }
}

bool touches(Range ends, Range bounds) { return ends.low == bounds.low || ends.high == bounds.high; }

Distribution from_interval(Range ends, double confidence, Range bounds, const Distribution& standard) {
  if (!std::isfinite(ends.low) || !std::isfinite(ends.high)) {
    throw InputError("the ends of a range must be finite", "write two numbers, as in '1.5 to 4'");
  }
  require_order(ends.low, ends.high);
  if (!bounds.contains(ends.low) || !bounds.contains(ends.high)) {
    throw InputError(fmt::format("the range {} to {} goes outside the bounds [{}, {}]", ends.low, ends.high,
                                 bounds.low, bounds.high),
                     "keep both ends within the bounds; a share is written 0.7 or 70%");
  }
  if (touches(ends, bounds)) return stretched(shapes::uniform(), ends.low, ends.high);

  const double score = standard.quantile(Tails::upper((1 - confidence) / 2));
  const auto fit = [&](auto transform) {
    const double low = transform(ends.low);
    const double high = transform(ends.high);
    return standard.scaled(std::abs(high - low) / (2 * score)).shifted(std::midpoint(low, high));
  };
  const bool has_floor = std::isfinite(bounds.low);
  const bool has_ceiling = std::isfinite(bounds.high);
  if (has_floor && has_ceiling) {
    const auto logit = [&](double x) { return std::log((x - bounds.low) / (bounds.high - x)); };
    return stretched(shapes::logistic_of(fit(logit)), bounds.low, bounds.high);
  }
  if (has_ceiling) {
    const auto log_headroom = [&](double x) { return std::log(bounds.high - x); };
    return Distribution(shapes::negated(shapes::exponentiated(fit(log_headroom))), bounds.high);
  }
  if (has_floor || ends.low > 0) {
    const double floor = has_floor ? bounds.low : 0;
    return Distribution(shapes::exponentiated(fit([&](double x) { return std::log(x - floor); })), floor);
  }
  return fit([](double x) { return x; });
}

}  // namespace giveortake

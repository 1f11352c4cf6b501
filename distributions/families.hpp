#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "distributions/shapes.hpp"

namespace giveortake {

/// A named distribution whose parameters are all single numbers.
struct Family {
  std::string_view name;
  std::vector<std::string_view> parameters;
  bool needs_names;  // other tools disagree about the order or the meaning of its parameters
  Distribution (*build)(std::span<const double>);

  /// Checks the parameters, throwing InputError with the name of the one at fault.
  [[nodiscard]] Distribution make(std::span<const double> values) const;
  /// As a user writes it: "gamma(shape=, scale=)".
  [[nodiscard]] std::string usage() const;
};

/// One name may have several, with different parameters.
std::span<const Family> families();
/// The first of that name, or null.
const Family* find_family(std::string_view name);

/// The distribution whose central `confidence` interval is `ends`: normal on the scale that fits `bounds`
/// (log for one, logit for two; with none, log if the ends are positive). Uniform if an end is on a bound.
/// Any `standard` that is symmetric about 0 can take the place of the normal.
Distribution from_interval(Range ends, double confidence, Range bounds,
                           const Distribution& standard = Distribution(shapes::normal()));
bool touches(Range ends, Range bounds);

}  // namespace giveortake

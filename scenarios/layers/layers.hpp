#pragma once

#include "scenarios/layers/resolver.hpp"
#include "scenarios/model/scenario.hpp"

namespace giveortake {

/// What the user lays over a scenario.
struct Changes {
  std::vector<std::string> with;  // other scenarios
  std::vector<std::string> set;   // NAME=VALUE, applied after every `with`
  std::optional<int> as_of;       // the year whose dated forms to take
};

/// Flattens a scenario, what it extends, and the changes into one. Throws InputError.
Scenario resolve(const Document& document, const Changes& changes = {}, const Resolver& resolver = Resolver());

/// Two resolved scenarios as the parts `a` and `b` of one that still reports all their outputs, after `set`.
Scenario side_by_side(const Scenario& a, const Scenario& b, const std::vector<std::string>& set,
                      const Resolver& resolver);

}  // namespace giveortake

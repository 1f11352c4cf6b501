#include "host/results/result.hpp"

#include <algorithm>

namespace giveortake {

ScopeResult Result::scope_of(const OutputResult& output) const {
  ScopeResult scope = scopes.find(output.scope) != nullptr ? scopes[output.scope] : ScopeResult{};
  if (scope.title.empty()) scope.title = output.scope;
  return scope;
}

std::vector<std::string> Result::scopes_in_order() const {
  std::vector<std::string> names;
  for (const bool with_headline : {true, false}) {
    for (const auto& [name, output] : outputs) {
      if (output.headline.has_value() == with_headline && std::ranges::count(names, output.scope) == 0)
        names.push_back(output.scope);
    }
  }
  return names;
}

std::string Result::leading_output() const {
  return std::ranges::min_element(
             outputs, {},
             [](const auto& entry) { return std::pair(!entry.second.headline, entry.second.constant); })
      ->first;
}

}  // namespace giveortake

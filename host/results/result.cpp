#include "host/results/result.hpp"

#include <algorithm>
#include <tuple>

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
  const auto rank = [&](const auto& entry) {
    const bool is_one_side = comparison && entry.first.find('.') != std::string::npos;
    return std::tuple(is_one_side, !entry.second.headline, entry.second.constant);
  };
  return std::ranges::min_element(outputs, {}, rank)->first;
}

}  // namespace giveortake

#pragma once

#include <algorithm>
#include <functional>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace giveortake {

template <class Items, class NameOf>
std::vector<std::string> names_of(const Items& items, NameOf name_of) {
  std::vector<std::string> names;
  for (const auto& item : items) names.emplace_back(std::invoke(name_of, item));
  return names;
}

/// The first item of that name. If there is none, throws InputError with `refusal` before the name, and a
/// suggestion.
template <class Items, class NameOf>
const auto& item_named(const Items& items, NameOf name_of, const std::string& name, const char* refusal,
                       const Place& place = {}) {
  for (const auto& item : items) {
    if (std::invoke(name_of, item) == name) return item;
  }
  throw InputError(refusal + (" " + quoted_text(name)), suggestion(name, names_of(items, name_of)), place);
}

}  // namespace giveortake

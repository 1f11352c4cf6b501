#pragma once

namespace giveortake {

/// The width of a tape's values. Whatever leaves a back end is in double either way.
enum class Precision { kDouble, kSingle };

/// Calls `action.operator()<Real>()` with double or float.
template <class Action>
decltype(auto) with_real(Precision precision, Action&& action) {
  return precision == Precision::kSingle ? action.template operator()<float>()
                                         : action.template operator()<double>();
}

}  // namespace giveortake

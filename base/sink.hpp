#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace giveortake {

/// Takes text or bytes a piece at a time, so that nothing long need be held whole.
using Sink = std::function<void(std::string_view)>;

/// All that `write` gives to a sink.
inline std::string collected(const std::function<void(const Sink&)>& write) {
  std::string whole;
  write([&](std::string_view piece) { whole += piece; });
  return whole;
}

}  // namespace giveortake

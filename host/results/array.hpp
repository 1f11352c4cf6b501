#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace giveortake {

/// Of any shape, row by row.
using Array = std::variant<std::vector<double>, std::vector<std::uint64_t>, std::vector<std::string>>;

inline std::size_t size_of(const Array& array) {
  return std::visit([](const auto& list) { return list.size(); }, array);
}

}  // namespace giveortake

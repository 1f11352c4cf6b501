#pragma once

#include <optional>
#include <string>

namespace giveortake {

/// The text of a scenario or a table, and where it came from.
struct Document {
  std::string origin;  // as messages name it
  std::string text;
  std::string path;  // canonical; empty if it is not on the disk
  bool bundled = false;
  std::optional<int> year;  // of a name that ends in @2020
};

}  // namespace giveortake

#pragma once

#include <optional>
#include <string>

#include "distributions/input_error.hpp"

namespace giveortake {

/// The text of a scenario or a table, and where it came from.
struct Document {
  std::string origin;  // as messages name it
  std::string text;
  std::string path;  // canonical; empty if it is not on the disk
  bool bundled = false;
  std::optional<int> year;  // of a name such as gpu/v100@2020
};

/// The only way in which scenarios reach files. `from` is the document that names one, or null for the caller.
class Resolver {
 public:
  enum class Reach { kNothing, kCatalogue, kDisk };

  explicit Resolver(Reach reach = Reach::kDisk) : reach_(reach) {}

  /// A file if there is one of that name, else a bundled scenario. Throws InputError.
  [[nodiscard]] Document scenario(const std::string& name, const Document* from = nullptr) const;
  [[nodiscard]] Document table(const std::string& name, const Document* from = nullptr) const;

 private:
  [[nodiscard]] bool may_read_disk(const Document* from) const;

  Reach reach_;
};

}  // namespace giveortake

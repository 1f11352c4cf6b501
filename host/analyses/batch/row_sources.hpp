#pragma once

#include <set>

#include "host/results/checksum.hpp"
#include "scenarios/layers/layers.hpp"

namespace giveortake {

/// What a batch's rows read, beyond their own cells and the scenario as it is resolved.
class RowSources {
 public:
  void note(const Changes& row);

  /// Those that cells name, with empirical().
  [[nodiscard]] const std::set<std::string>& tables() const { return tables_; }
  void add_to(Checksum& checksum, const Scenario& scenario) const;

 private:
  std::set<std::string> tables_;
  bool has_years_ = false;
  bool has_layers_ = false;
};

}  // namespace giveortake

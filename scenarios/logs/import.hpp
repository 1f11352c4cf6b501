// From a lab's own logs to a scenario that a person can read and edit.
#pragma once

#include <iosfwd>
#include <memory>

#include "base/records/schema.hpp"
#include "scenarios/layers/layers.hpp"

namespace giveortake {

struct ImportRequest {
  std::vector<std::string> logs;
  Changes changes;  // what the log does not say; they are written into the scenario
  std::string name;
  std::optional<std::string> project;
  std::string overlap;  // "add", "once", or empty if it is not known
  std::string intensity;
  std::string intensity_column;
  std::string time_zone;
  bool is_final_run = false;
  bool energy_alone = false;  // with no hours or chip, and so no cost, as from_codecarbon gives it
  /// By default, the disk or standard input. Throws InputError.
  std::function<std::shared_ptr<std::istream>(const std::string& name)> open;
};

struct Imported {
  FIELD(std::string, tool);
  FIELD(std::uint64_t, rows) = 0;
  FIELD(std::vector<std::string>, warnings);
  FIELD(std::string, scenario);  // as TOML
};

/// Throws InputError.
Imported import_logs(const ImportRequest& request);

}  // namespace giveortake

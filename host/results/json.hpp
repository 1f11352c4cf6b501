#pragma once

#include "host/results/findings.hpp"
#include "scenarios/catalogue.hpp"

namespace giveortake {

/// A line of `giveortake devices`.
struct Device {
  std::string name;
  std::string description;
  bool usable = false;
  std::string reason;  // why not
};

/// ASCII only, so it is safe on any terminal. Doubles read back exactly.
std::string to_json(const Result& result);
std::string to_json(const Check& check);
std::string to_json(const Robustness& robustness);
std::string to_json(const std::vector<CatalogueEntry>& entries);
std::string to_json(const std::vector<Device>& devices);

/// Throws InputError if the text is not a result.
Result result_from_json(const std::string& text);

}  // namespace giveortake

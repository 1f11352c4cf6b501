#pragma once

#include "host/results/batch.hpp"
#include "host/results/findings.hpp"
#include "scenarios/layers/catalogue.hpp"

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

std::string to_json(const Verification& verification);
std::string to_json(const ShardNumber& share);
/// Each row has its result's outputs, or its error.
std::string to_json(const Batch& batch);

// Whole, on one line, and back, for a Result, a Batch or a Shard. What is not such a record throws InputError.
template <class Record>
std::string to_compact_json(const Record& record);
template <class Record>
Record from_json(const std::string& text);

}  // namespace giveortake

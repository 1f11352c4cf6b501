// The catalogue's layers for what a log names. Each is empty if no one layer fits. Doubts go in the remarks.
#pragma once

#include "scenarios/logs/log_reader.hpp"

namespace giveortake {

std::string chip_layer_for(LogSummary& summary);
std::string why_no_chip_fits(const LogSummary& summary);
std::string grid_layer_for(LogSummary& summary);

/// As the log names it; empty if it has no more than a type such as "a100", for which `chip_layer` has better
/// words.
std::string hardware_in(const LogSummary& summary, const std::string& chip_layer);

}  // namespace giveortake

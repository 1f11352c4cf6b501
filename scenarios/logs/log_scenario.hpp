#pragma once

#include "scenarios/logs/import.hpp"
#include "scenarios/logs/log_reader.hpp"

namespace giveortake {

/// Fills in the scenario, and adds to the warnings. `hourly` may be null. Throws InputError.
void write_log_scenario(LogSummary summary, const ImportRequest& request, const HourlyIntensity* hourly,
                        Imported& imported);

}  // namespace giveortake

#pragma once

#include <string>
#include <vector>

#include "scenarios/model/scenario.hpp"

namespace giveortake {

/// A resolved scenario with "name." before each of its names, in formulas too.
Scenario as_part(Scenario scenario, const std::string& name);

/// What `name` stands for: the quantity itself if there is one, else that of each part which has it.
std::vector<std::string> names_meant(const Scenario& scenario, const std::string& name);

/// Gives each of the scenario's `shared` inputs one percentile in all its parts. Where the parts define it alike,
/// it becomes a single input. Throws InputError.
void share_inputs(Scenario& scenario);

/// A statement with a name that only the parts have becomes one about each of those parts. Throws InputError.
void direct_evidence_to_parts(Scenario& scenario);

}  // namespace giveortake

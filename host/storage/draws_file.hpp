#pragma once

#include "scenarios/model/model.hpp"

namespace giveortake {

/// The columns of a CSV or HDF5 file that are named after the scenario's inputs. Throws InputError.
Draws read_draws(const std::string& path, const Scenario& scenario, std::vector<std::string>& warnings);

/// The same for columns that are in memory already, under their headers.
Draws match_draws(const Draws& given, const Scenario& scenario, std::vector<std::string>& warnings);

}  // namespace giveortake

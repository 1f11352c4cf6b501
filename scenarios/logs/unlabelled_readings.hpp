// What can be told from the rows of an nvidia-smi log that lacks a header, or an index.
#pragma once

#include "scenarios/tables/table_reader.hpp"

namespace giveortake {

/// Whether it has a time and a power.
bool is_reading(const TableReader::Row& row);

/// What each cell of the first row shows itself to be. Throws InputError if two could be the power.
TableReader::Row headers_for(const TableReader& reader);

/// Each round of readings shows as a burst of rows with a pause after it. 1 if there are no bursts.
std::size_t gpus_in_each_burst(const TableReader& reader, std::size_t time_position);

}  // namespace giveortake

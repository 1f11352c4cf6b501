// What a paper or a model card says of one run's cost and footprint. Both throw InputError if it has no figure.
#pragma once

#include "host/results/result.hpp"

namespace giveortake {

/// One paragraph, on one line: the hardware and hours, each figure with its interval and boundary, each input with
/// its source, and the version and seed.
std::string statement_of(const Result& result);

/// The YAML that heads a Hugging Face model card. Throws InputError if there are no emissions.
std::string card_metadata_of(const Result& result);

}  // namespace giveortake

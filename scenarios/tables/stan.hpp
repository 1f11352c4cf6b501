#pragma once

#include "base/document.hpp"
#include "base/place.hpp"

namespace giveortake {

/// The rows of a file from Stan that its comments say are not draws.
struct NotDraws {
  std::vector<TextSpan> spans;  // of the text, in order
  std::vector<std::string> warnings;
};

/// Nothing for any other table. Chains may have been joined end to end. Throws InputError if it holds an optimum.
NotDraws stan_rows_to_skip(const Document& table);

}  // namespace giveortake

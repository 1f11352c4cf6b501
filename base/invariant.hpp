#pragma once

#include <stdexcept>
#include <string>

namespace giveortake {

/// For a programmer's mistake, where InputError is for a user's. It is checked in every build, since a wrong number
/// is worse than an error, so keep it out of the loops over samples.
inline void invariant(bool holds, const char* statement) {
  if (!holds) throw std::logic_error(std::string("this is a bug in giveortake; it should hold that ") + statement);
}

}  // namespace giveortake

#pragma once

#include "host/analyses/run.hpp"
#include "host/results/verification.hpp"

namespace giveortake {

/// Runs a stored answer, or each row of a stored batch, again from the file alone. `processor` may choose the
/// device. A file that was altered disagrees; one that cannot be read throws InputError.
Verification verify(const std::string& path, const Settings& processor, Engine& engine,
                    const Observer& observer = {});

}  // namespace giveortake

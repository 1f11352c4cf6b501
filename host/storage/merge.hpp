#pragma once

#include "host/analyses/answer.hpp"

namespace giveortake {

/// Joins the shards of a run, or of a batch, into what one process would have found. Throws InputError, naming the
/// files, if any is missing, repeated or from another run.
AnswerPtr merge(const std::vector<std::string>& paths, Engine& engine, const Observer& observer = {});

}  // namespace giveortake

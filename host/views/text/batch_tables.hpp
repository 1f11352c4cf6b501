#pragma once

#include "host/results/batch.hpp"
#include "host/results/findings.hpp"

namespace giveortake {

/// The first few figures of each row that ran.
std::string render_batch(const Batch& batch);
/// How each row was read.
std::string render_rehearsal(const Batch& batch);
/// For standard error: refused rows by line, each warning once, and the columns that were not used.
std::string render_batch_faults(const Batch& batch);
/// A line for each row, and columns for each output.
std::string batch_as_csv(const Batch& batch);

std::string render_verification(const Verification& verification);

}  // namespace giveortake

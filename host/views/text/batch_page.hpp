// A batch's rows are read one at a time, as often as is needed, and never all held.
#pragma once

#include "host/results/batch.hpp"
#include "host/views/csv.hpp"
#include "host/views/text/page.hpp"

namespace giveortake {

/// The first few figures of each row that ran or, for a rehearsal, how each row was read.
void print_batch(const Batch& batch, Page::Form form, const Sink& sink);

/// For standard error: refused rows by line, each warning once, and the columns that were not used.
void print_batch_faults(const Batch& batch, const Sink& sink);

/// A header, and then a line for each row, with columns for each output.
void write_batch_table(const Batch& batch, const RowSink& sink);

}  // namespace giveortake

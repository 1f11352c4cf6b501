// Each record as a person reads it. Warnings are left to the caller.
#pragma once

#include "host/results/batch.hpp"
#include "host/results/check.hpp"
#include "host/results/robustness.hpp"
#include "host/results/verification.hpp"
#include "host/views/csv.hpp"
#include "host/views/text/page.hpp"

namespace giveortake {

std::string render_result(const Result& result);
/// With each input's source, in Markdown or LaTeX.
std::string render_tables(const Result& result, Page::Form form);
// These two throw InputError if the run has no figure for them.
std::string render_statement(const Result& result, Page::Form form);
std::string render_model_card(const Result& result);
/// A paragraph for a paper's methods section.
std::string render_methods(const Result& result);
std::string render_comparison(const Result& result, Page::Form form);
std::string render_check(const Check& check, Page::Form form);
std::string render_robustness(const Robustness& robustness, Page::Form form);
std::string render_verification(const Verification& verification);

// A batch's rows are read one at a time, as often as is needed, and never all held.

/// The first few figures of each row that ran or, for a rehearsal, how each row was read.
void print_batch(const Batch& batch, Page::Form form, const Sink& sink);

/// For standard error: refused rows by line, each warning once, and the columns that were not used.
void print_batch_faults(const Batch& batch, const Sink& sink);

/// Their lines, for any answer with rows.
std::string row_fault(const std::string& table, const RowAccount& row, const char* kind,
                      const std::string& message);
void print_table_warnings(std::span<const std::string> warnings, std::span<const std::string> unused_columns,
                          const Sink& sink);

/// A header, and then a line for each row, with columns for each output.
void write_batch_table(const Batch& batch, const RowSink& sink);

// Parts that several pages share.

/// The used inputs, each with its basis and source.
void add_sources(const Named<InputResult>& inputs, Page& page);
/// The statements, the samples that they kept, and each uncertain input before and after. Nothing if there are
/// none.
void add_evidence(const Provenance& made, const Named<InputResult>& inputs, Page& page);
/// "100,412 of 77,000,000 samples (1 in 770)".
std::string how_many_kept(const Evidence& evidence);
/// "Verdict: consistent. It is higher than 30% of the samples. Judged on: final training run."
std::string verdict_line(const Verdict& verdict, const std::string& about, std::uint64_t samples);
/// How the claim was read, and the known figure that it matches.
void add_reading(const Verdict& verdict, Page& page);
void add_circulating(const Check& check, Page& page);
void add_comparison(const Result& result, Page& page);
void add_questions(std::span<const Question> questions, const std::string& unit, Page& page);
/// The line that says what was changed; empty if nothing was.
std::string describe_what_if(const Result& result);
std::string describe_what_if(const Provenance& made);
std::string where_headline_falls(const Result& result, const OutputResult& output);
std::string exact_or(const std::string& unit, double value, const char* otherwise);
std::string described(const ScopeResult& scope);

/// "x 62%, y 38%". Empty if the output has no indices, or none that can be told from zero.
std::string main_drivers(const Result& result, const OutputResult& output);
inline constexpr const char* kNoDriver = "No driver can be told from zero.";

/// What those shares mean; and every index with its interval, if they were asked for or are few.
std::string render_indices(const Result& result);

}  // namespace giveortake

#pragma once

#include "host/analyses/answer.hpp"
#include "host/results/batch.hpp"

namespace giveortake {

class BatchAnswer final : public AnswerOf<Batch> {
 public:
  using AnswerOf::AnswerOf;

  [[nodiscard]] const char* kind() const override { return "batch"; }
  /// That of the first row that ran, with "mixed" for the precision if the rows differ.
  [[nodiscard]] std::optional<Provenance> provenance() const override;
  void print(Page::Form form, const Sink& sink) const override;
  void print_faults(const Sink& sink) const override;
  [[nodiscard]] bool has_refusals() const override;
  /// Each row has its result's figures, or its error.
  void write_json(const Sink& sink) const override;
  void write_summary(const Sink& sink) const override;
  void write_table(const RowSink& sink) const override;
  [[nodiscard]] std::string report(Engine& engine, const Observer& observer) const override;
  void repeat(const Repetition& repetition) const override;
};

}  // namespace giveortake

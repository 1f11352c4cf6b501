#pragma once

#include "host/analyses/answer.hpp"

namespace giveortake {

/// Of `run` and of `compare`.
class RunAnswer final : public AnswerOf<Result> {
 public:
  using AnswerOf::AnswerOf;

  [[nodiscard]] const char* kind() const override { return "result"; }
  void print(Page::Form form, const Sink& sink) const override;
  [[nodiscard]] std::string report(Engine& engine, const Observer& observer) const override;
  void repeat(const Repetition& repetition) const override;
};

}  // namespace giveortake

#pragma once

#include "host/engine/runner.hpp"
#include "host/views/csv.hpp"
#include "host/views/html/charts.hpp"
#include "host/views/text/page.hpp"

namespace giveortake {

class Answer;
using AnswerPtr = std::shared_ptr<Answer>;

/// What `verify` needs to run an answer again.
struct Repetition {
  const Settings& processor;
  Engine& engine;
  const Observer& observer;
  std::function<void(const Answer& stored, const Answer& again, const std::string& row)> compare;
};

/// What any analysis returns: a record, whose declared fields are its labelled arrays. The files, the JSON, the
/// table, the report and `verify` follow from those, so a new kind need only say how it prints.
class Answer {
 public:
  Answer() = default;
  Answer(const Answer&) = delete;
  Answer& operator=(const Answer&) = delete;
  virtual ~Answer() = default;

  /// As a file's `kind` gives it. Unless repeat() and report() are overridden, it is the analysis's name.
  [[nodiscard]] virtual const char* kind() const = 0;
  [[nodiscard]] virtual Ref record() const = 0;
  /// None if nothing ran.
  [[nodiscard]] virtual std::optional<Provenance> provenance() const = 0;
  /// Null unless the record is a Result, or extends one.
  [[nodiscard]] virtual Result* result() const = 0;
  virtual void print(Page::Form form, const Sink& sink) const = 0;

  /// For standard error.
  virtual void print_faults(const Sink& sink) const;
  [[nodiscard]] virtual bool has_refusals() const { return false; }
  virtual void write_json(const Sink& sink) const;
  /// The JSON that a file carries beside its arrays.
  virtual void write_summary(const Sink& sink) const { write_json(sink); }
  virtual void write_table(const RowSink& sink) const;
  /// It may sample, for what a page adds to the answer.
  [[nodiscard]] virtual std::string report(Engine& engine, const Observer& observer) const;
  /// As a file of its own. Throws InputError if it has no such chart.
  [[nodiscard]] virtual Chart chart(const ChartChoice& choice) const;
  virtual void repeat(const Repetition& repetition) const;

  /// For a statement. Throws InputError if it is any other kind of answer.
  [[nodiscard]] const Result& one_run() const;
  void write_csv(const Sink& sink) const;
  [[nodiscard]] std::string text(Page::Form form = Page::Form::kTerminal) const;
  [[nodiscard]] std::string json() const;

  /// The record, if it is of that type.
  template <class Record>
  [[nodiscard]] Record* as() const {
    return record().schema == &schema_of<Record>() ? &record().as<Record>() : nullptr;
  }
};

template <class Record>
class AnswerOf : public Answer {
 public:
  explicit AnswerOf(Record found = {}) : found_(std::move(found)) {}

  [[nodiscard]] Ref record() const final { return ref_to(found_); }
  [[nodiscard]] std::optional<Provenance> provenance() const override {
    if constexpr (std::is_base_of_v<Provenance, Record>) return found_;
    return std::nullopt;
  }
  [[nodiscard]] Result* result() const final {
    if constexpr (std::is_base_of_v<Result, Record>) return as<Record>();
    return nullptr;
  }

 protected:
  Record found_;
};

/// What gives it again, on a command line, from scenario.toml.
std::string command_for(const std::string& analysis, const Provenance& provenance);

}  // namespace giveortake

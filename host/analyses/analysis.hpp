// An analysis is declared once, and the command line, Python, the workshop and the C++ library each offer it.
#pragma once

#include "host/analyses/answer.hpp"
#include "host/analyses/run.hpp"
#include "host/results/batch.hpp"

namespace giveortake {

/// A request that has passed every check that needs no sampling.
struct Plan {
  std::vector<std::string> files_read;  // so that no answer is written over one
  std::function<AnswerPtr(Engine&, const Observer&)> run;
  std::function<void()> once_saved;
  /// For a request with a shard: that shard with no figures in it, which says what it is of.
  std::function<AnswerPtr(Engine&)> identify;
};

/// The plan of an analysis of one scenario: check it now, and `perform` it later.
template <AnswerPtr (*perform)(const Prepared&, const Request&, Engine&, const Observer&)>
Plan plan_to(const Request& request) {
  const auto prepared = std::make_shared<const Prepared>(prepare(request));
  return {prepared->model.scenario.files_read,
          [=](Engine& engine, const Observer& observer) { return perform(*prepared, request, engine, observer); }};
}

/// Every analysis takes these.
inline constexpr std::array kWhatIfOptions{"set", "with", "as_of", "given"};

struct AnalysisDeclaration {
  const char* name;
  const char* meaning;
  std::vector<std::string> operands;  // options that are given by position
  std::size_t required_operands;
  /// By name, beyond those. A group's name stands for all the Settings in it.
  std::vector<std::string> options;
  Plan (*plan)(const Request&);  // throws InputError
  /// An empty answer of each kind that is its own, to read a file into.
  std::vector<AnswerPtr (*)()> blanks;

  /// Its operands, and then its options.
  [[nodiscard]] std::vector<OptionHelp> offered() const;
  /// One of those, or any of the Settings, which the [run] table could give too. Throws InputError.
  [[nodiscard]] const OptionHelp& option(const std::string& option_name) const;
};

template <class Kind>
AnswerPtr blank() {
  return std::make_shared<Kind>();
}

/// For the records that more than one part of the program makes.
AnswerPtr answer_of(Result result);
AnswerPtr answer_of(Shard shard);
AnswerPtr answer_of(Batch batch);

const std::vector<AnalysisDeclaration>& analyses();

// These throw InputError.
const AnalysisDeclaration& analysis_named(const std::string& name);
AnswerPtr blank_answer(const std::string& kind);

}  // namespace giveortake

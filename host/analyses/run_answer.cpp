#include "base/records/json.hpp"
#include "host/analyses/analysis.hpp"
#include "host/analyses/claims/questions.hpp"
#include "host/analyses/shard.hpp"
#include "host/views/html/report.hpp"
#include "host/views/text/render.hpp"

namespace giveortake {
namespace {

/// They need the scenario to run again, briefly.
std::vector<Question> questions_about(const Result& result, Engine& engine, const Observer& observer) {
  const std::string name = result.leading_output();
  if (result.outputs[name].constant || !result.drawn.empty()) return {};
  const Prepared prepared = prepare_again(result);
  const auto output = std::ranges::find(prepared.model.outputs, name, &Output::name);
  if (output == prepared.model.outputs.end()) return {};
  return questions_to_ask(prepared, output - prepared.model.outputs.begin(), engine, observer);
}

/// Of `run` and of `compare`.
class RunAnswer final : public AnswerOf<Result> {
 public:
  using AnswerOf::AnswerOf;

  [[nodiscard]] const char* kind() const override { return "result"; }

  void print(Page::Form form, const Sink& sink) const override {
    if (form == Page::Form::kHtml) return sink(result_html(found_));
    if (found_.comparison) return sink(render_comparison(found_, form));
    sink(form == Page::Form::kTerminal ? render_result(found_) : render_tables(found_, form));
  }

  /// A verdict has its keys at the top, as in `check`, save for one that a result has too.
  void write_json(const Sink& sink) const override {
    JsonWriter json(sink, JsonWriter::Style::kPrinted);
    json.object([&] {
      if (found_.comparison && found_.comparison->claim)
        json.members(ref_to(*found_.comparison->claim), [](std::string_view key) { return key != "interval"; });
      json.members(record());
    });
  }

  [[nodiscard]] std::string report(Engine& engine, const Observer& observer) const override {
    const std::string command = command_for("run", found_) + (found_.drawn.empty() ? "" : " --draws RESULT.h5");
    return report_page(found_.title, result_html(found_) +
                                         questions_html(found_, questions_about(found_, engine, observer)) +
                                         reproduction_html(found_.scenario, command, render_methods(found_)));
  }

  void repeat(const Repetition& repetition) const override {
    Settings settings = repetition.processor;
    settings.give("keep", std::to_string(found_.kept.rows()));
    const RunAnswer again(run(prepare_again(found_, settings), repetition.engine, repetition.observer));
    repetition.compare(*this, again, "");
  }
};

Plan plan_run(const Request& request) {
  const auto prepared = std::make_shared<const Prepared>(prepare(request));
  const std::optional<ShardNumber> shard = request.shard;
  return {.files_read = prepared->model.scenario.files_read,
          .run =
              [=](Engine& engine, const Observer& observer) {
                return shard ? answer_of(run_shard(*prepared, *shard, engine, observer))
                             : answer_of(run(*prepared, engine, observer));
              },
          .identify = [=](Engine& engine) { return answer_of(identify_shard(*prepared, shard.value(), engine)); }};
}

}  // namespace

AnswerPtr answer_of(Result result) { return std::make_shared<RunAnswer>(std::move(result)); }

AnalysisDeclaration declare_run() {
  using namespace option_groups;
  return {"run",
          "Distributions and sensitivity indices for a scenario",
          {"scenario"},
          1,
          {"draws", kSampling, kSensitivity, kProcessor, "shard", kOutput},
          plan_run,
          {blank<RunAnswer>, [] { return answer_of(Shard()); }}};
}

}  // namespace giveortake

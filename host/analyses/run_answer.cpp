#include "host/analyses/run_answer.hpp"

#include "host/analyses/analysis.hpp"
#include "host/analyses/questions.hpp"
#include "host/analyses/shard.hpp"
#include "host/views/html/report.hpp"
#include "host/views/text/comparison_page.hpp"
#include "host/views/text/run_screen.hpp"
#include "host/views/text/run_tables.hpp"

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

Plan plan_run(const Request& request) {
  const auto prepared = std::make_shared<const Prepared>(prepare(request));
  return {prepared->model.scenario.files_read,
          [prepared, shard = request.shard](Engine& engine, const Observer& observer) -> AnswerPtr {
            if (shard) return std::make_shared<ShardAnswer>(run_shard(*prepared, *shard, engine, observer));
            return std::make_shared<RunAnswer>(run(*prepared, engine, observer));
          }};
}

}  // namespace

void RunAnswer::print(Page::Form form, const Sink& sink) const {
  if (form == Page::Form::kHtml) return sink(figures_html(found_));
  if (found_.comparison) return sink(render_comparison(found_, form));
  sink(form == Page::Form::kMarkdown ? render_markdown(found_) : render_result(found_));
}

std::string RunAnswer::report(Engine& engine, const Observer& observer) const {
  const std::string command = command_for("run", found_) + (found_.drawn.empty() ? "" : " --draws RESULT.h5");
  return report_page(found_.title, figures_html(found_) +
                                       questions_html(found_, questions_about(found_, engine, observer)) +
                                       reproduction_html(found_.scenario, command, render_methods(found_)));
}

void RunAnswer::repeat(const Repetition& repetition) const {
  Settings settings = repetition.processor;
  settings.give("keep", std::to_string(found_.kept.rows()));
  repetition.compare(*this, RunAnswer(run(prepare_again(found_, settings), repetition.engine, repetition.observer)),
                     "");
}

AnalysisDeclaration declare_run() {
  using namespace option_groups;
  return {"run",
          "Distributions and sensitivity indices for a scenario",
          {"scenario"},
          1,
          {"draws", kSampling, kSensitivity, kProcessor, "shard", kOutput},
          plan_run,
          {blank<RunAnswer>, blank<ShardAnswer>}};
}

}  // namespace giveortake

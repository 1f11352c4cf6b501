#include "host/analyses/check.hpp"

#include <algorithm>
#include <cmath>

#include "host/analyses/implied.hpp"
#include "host/analyses/questions.hpp"
#include "host/views/wording/sentence.hpp"

namespace giveortake {
namespace {

Placing placing_in(const Result& result, std::size_t number, bool ranked) {
  const auto& [name, output] = result.outputs.at(number);
  const ScopeResult scope = result.scope_of(output);
  return {.output = name,
          .label = output.label.empty() ? name : output.label,
          .unit = output.unit,
          .scope = scope.title,
          .leaves_out = scope.leaves_out,
          .claim = output.headline->value,
          .share_below = ranked ? output.headline->share_below : kNaN,
          .verdict = ranked ? verdict_on(output) : "",
          .constant = output.constant,
          .median = output.quantiles["0.5"],
          .interval = output.interval};
}

/// Runs the claim's output and its counterparts, each with the claim in place of its headline.
Result run_against(const Prepared& prepared, const Claim& claim, Engine& engine, const Observer& observer) {
  Prepared narrowed = prepared;
  narrowed.model.outputs.clear();
  for (const std::size_t output : counterparts(prepared.model, claim.output)) {
    narrowed.model.outputs.push_back(prepared.model.outputs[output]);
    narrowed.model.outputs.back().headline = value_in(prepared.model, claim, output);
  }
  return propagate(narrowed, engine, observer);
}

Check check_one(const Prepared& prepared, const Claim& claim, Engine& engine, const Observer& observer) {
  const Model& model = prepared.model;
  const Output& output = model.outputs[claim.output];
  const Result result = run_against(prepared, claim, engine, observer);
  if (result.outputs.at(0).second.invalid == result.samples) {
    throw InputError("no sample of '" + output.name() + "' is finite, so no claim can be placed",
                     "'giveortake run' names the operation at fault");
  }
  Check found;
  static_cast<Placing&>(found) = placing_in(result, 0, true);
  found.title = result.title;
  found.named = model.outputs[claim.named].name();
  if (claim.is_headline)
    found.headline = {*output.headline, kNaN, output.declared.text(Quantity::Key::kHeadlineBy)};
  found.samples = result.samples - result.outputs.at(0).second.invalid;
  found.seed = result.seed;
  found.precision = result.precision;
  found.level = result.interval;
  found.changed = result.changed;
  found.warnings = result.warnings;
  // To rank a lab's figure in a scope that it never claimed would accuse it of an error that it did not make.
  for (std::size_t i = 1; i < result.outputs.size(); ++i)
    found.other_scopes.push_back(placing_in(result, i, !claim.is_headline));

  for (const Member& member : model.members_behind(output.node)) {
    for (const std::size_t i : member.inputs) {
      const auto& [name, input] = found.inputs.emplace_back(result.inputs.at(i));
      if (input.basis != "assumed" && !input.uncertain) found.on_trust.push_back(name);
    }
  }
  found.implied = implied_values(model, claim);
  if (!found.constant) found.questions = questions_to_ask(prepared, claim.output, engine, observer);
  if (claim.is_bare_money && found.verdict != verdicts::kConsistent && claim.value < found.median) {
    found.warnings.emplace_back(
        "if you typed a $ in double quotes, the shell dropped it and the next digit. Use single quotes, as in "
        "'cost=$294,000'");
  }
  found.sentence = sentence_for(found);
  return found;
}

}  // namespace

Check check(const Prepared& prepared, const std::optional<std::string>& claim, Engine& engine,
            const Observer& observer) {
  const Model& model = prepared.model;
  const std::vector<Claim> claims = claim ? std::vector{read_claim(model, *claim)} : headline_claims(model);
  if (claims.empty()) {
    throw InputError("it has no headline to check", "add a claim, as in '" + model.outputs[0].name() + "=5.6M'",
                     {model.scenario.origin});
  }
  Check first = check_one(prepared, claims[0], engine, observer);
  for (const Claim& other : std::span(claims).subspan(1))
    first.other_headlines.push_back(check_one(prepared, other, engine, observer));
  return first;
}

}  // namespace giveortake

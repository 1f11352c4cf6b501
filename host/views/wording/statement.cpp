#include "host/views/wording/statement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/views/wording/clauses.hpp"
#include "host/views/wording/figures.hpp"
#include "host/views/wording/words.hpp"
#include "scenarios/layers/guide.hpp"
#include "scenarios/layers/layers.hpp"

namespace giveortake {
namespace {

using Key = Quantity::Key;

/// The words and the formulas, from the scenario that every result stores.
Model model_of(const Result& result) {
  return check_scenario(resolve({"the stored scenario", result.scenario}, {}, Resolver(Resolver::Reach::kNothing)),
                        nullptr, true);
}

std::string as_sentence(const std::string& text) {
  return text.empty() ? "" : " " + capitalised(text) + (text.ends_with('.') ? "" : ".");
}

class StatementWriter {
 public:
  explicit StatementWriter(const Result& result) : result_(result), model_(model_of(result)) {
    const auto add = [&](const auto& is_wanted) {
      for (const Output& output : model_.outputs) {
        const OutputResult* found = result.outputs.find(output.name());
        if (found != nullptr && !std::isnan(found->median()) && is_wanted(output.name()))
          outputs_.push_back(&output);
      }
    };
    for (const std::string& wanted : statement_guide().outputs)
      add([&](const std::string& name) { return name == wanted; });
    const std::string first_scope = result.outputs[result.leading_output()].scope;
    if (outputs_.empty()) add([&](const std::string& name) { return result.outputs[name].scope == first_scope; });
    if (outputs_.empty()) throw InputError("no output has a figure to state", "see the run's warnings");
  }

  [[nodiscard]] std::string paragraph() const {
    std::string text = on_work();
    std::vector<std::string> scopes;
    for (const Output* output : outputs_) {
      if (std::ranges::count(scopes, scope_of(*output)) > 0) continue;
      text += on_scope(scope_of(*output), !text.empty() && scopes.empty());
      scopes.push_back(scope_of(*output));
    }
    return std::string(
        trimmed((what_if().empty() ? "" : "This is " + what_if() + ".") + text + on_inputs() + on_method()));
  }

  /// "2,048 x NVIDIA H800 SXM".
  [[nodiscard]] std::string hardware() const {
    const std::string& chips = model_.scenario.hardware;
    const InputResult* count = result_.inputs.find(statement_guide().chip_count);
    const bool is_counted =
        count != nullptr && !count->uncertain && count->median > 0 && !chips.empty() && !is_digit(chips[0]);
    return is_counted ? Amounts("", count->median).exact(count->median) + " x " + chips : chips;
  }

  /// "a what-if, which changes the rent"; empty if it is none.
  [[nodiscard]] std::string what_if() const {
    std::vector<std::string> changed;
    for (const std::string& name : result_.changed) {
      const InputResult* input = result_.inputs.find(name);
      if (input != nullptr && input->used) changed.push_back(words_for(*scenario().find(name)));
    }
    return result_.is_what_if() && !changed.empty() ? "a what-if, which changes the " + listed(changed) : "";
  }

  [[nodiscard]] const Scenario& scenario() const { return model_.scenario; }

 private:
  [[nodiscard]] std::string scope_of(const Output& output) const { return result_.outputs[output.name()].scope; }

  [[nodiscard]] std::string range_of(const std::string& unit, double median, Ends interval) const {
    const Amounts amounts = Amounts::in_prose(unit, median);
    return interval.low < interval.high
               ? fmt::format(" ({:g}% interval {})", 100 * result_.interval,
                             amounts.range(interval.low, interval.high, prose_digits(interval)))
               : "";
  }

  static std::string middle_of(const std::string& unit, double median, Ends interval) {
    const Amounts amounts = Amounts::in_prose(unit, median);
    return interval.low < interval.high ? amounts(median, prose_digits(interval)) : amounts.exact(median);
  }

  [[nodiscard]] std::optional<Summary> summary_of(const std::string& name) const {
    if (const OutputResult* output = result_.outputs.find(name)) return Summary{output->median(), output->interval};
    const InputResult* input = result_.inputs.find(name);
    if (input == nullptr || std::isnan(input->median)) return std::nullopt;
    return input->given.value_or(Summary{input->median, input->interval});
  }

  [[nodiscard]] std::string duration() const {
    for (const auto& [name, noun] : statement_guide().durations) {
      const std::optional<Summary> found = summary_of(name);
      if (!found || model_.scenario.find(name)->text(Key::kUnit) != "h") continue;
      return (found->interval.low < found->interval.high ? "an estimated " : "") +
             middle_of("", found->median, found->interval) + " " + noun +
             range_of("", found->median, found->interval);
    }
    return "";
  }

  [[nodiscard]] std::string on_work() const {
    const std::string time = duration();
    const std::string where = (hardware().empty() ? "" : " on " + hardware()) +
                              (scenario().location.empty() ? "" : ", in " + scenario().location);
    if (time.empty() && where.empty()) return "";
    const std::string subject = scope_in_words(scenario(), scope_of(*outputs_[0]));
    return as_sentence(time.empty() ? subject + " ran" + where.substr(where.starts_with(',') ? 1 : 0)
                                    : subject + " took " + time + where);
  }

  [[nodiscard]] std::string predicate_of(const Output& declared) const {
    const OutputResult& output = result_.outputs[declared.name()];
    const std::string words = words_for(declared.declared);
    if (output.yes_or_no)
      return fmt::format("gives \"{}\" a chance of {}", words, chance_of(output, result_.counted()));
    const Ends interval = output.constant ? Ends{} : output.interval;
    const std::string says = declared.declared.text(Key::kSays);
    return Topic{"", says.empty() ? "gives {} for \"" + words + "\"" : says}.predicate(
               middle_of(output.unit, output.median(), interval)) +
           range_of(output.unit, output.median(), interval);
  }

  [[nodiscard]] std::string on_scope(const std::string& scope, bool is_named_already) const {
    std::vector<std::string> predicates;
    std::string notes;
    std::string headlines;
    for (const Output* declared : outputs_) {
      if (scope_of(*declared) != scope) continue;
      predicates.push_back(predicate_of(*declared));
      notes += as_sentence(declared->declared.text(Key::kAbout));
      const OutputResult& output = result_.outputs[declared->name()];
      if (!output.headline || output.headline->by.empty()) continue;
      const double value = output.headline->value;
      const bool is_outside = !output.constant && (value < output.interval.low || value > output.interval.high);
      headlines += as_sentence(fmt::format(
          "{} gave {} for the {}{}", output.headline->by, Amounts::in_prose(output.unit, value).as_typed(value, 4),
          words_for(declared->declared), is_outside ? ", which is outside that interval" : ""));
    }
    const ScopeResult* described = result_.scopes.find(scope);
    return fmt::format(" We estimate that {} {}.", is_named_already ? "it" : scope_in_words(scenario(), scope),
                       listed(predicates, predicates.size() > 2 ? ", and " : " and ")) +
           leaving_out(described == nullptr ? "" : described->leaves_out, "This") + notes + headlines;
  }

  /// What was reported is given with its notes, which say how it was measured.
  [[nodiscard]] std::string on_input(const std::string& name, const InputResult& input) const {
    const bool is_reported = input.basis == "reported";
    std::string evidence = input.source.starts_with("Second-hand") || input.source.starts_with("Our ")
                               ? in_sentence(input.source)
                               : input.source;
    if (!input.estimated_by.empty()) evidence = input.stated_basis() + (evidence.empty() ? "" : "; " + evidence);
    if (!input.about.empty() && (is_reported || evidence.empty()))
      evidence += (evidence.empty() ? "" : ". ") + input.about;
    if (evidence.ends_with('.')) evidence.pop_back();
    if (evidence.empty())
      evidence = std::ranges::count(result_.changed, name) > 0 ? "our own figure" : "no source is given";
    const std::size_t dot = input.label.empty() ? std::string::npos : name.rfind('.');
    const std::string of_part = dot == std::string::npos ? "" : " of the part '" + name.substr(0, dot) + "'";
    return fmt::format("{}{}, {} ({})", words_for(name, input.label, ""), of_part,
                       assumed_value(result_, name, input), evidence);
  }

  [[nodiscard]] std::string on_inputs() const {
    std::vector<NodeId> nodes;
    nodes.reserve(outputs_.size());
    for (const Output* output : outputs_) nodes.push_back(output->node);
    const std::vector<bool> is_behind = model_.inputs_behind(nodes);
    std::vector<std::string> reported;
    std::vector<std::string> assumed;
    bool any_range = false;
    for (std::size_t i = 0; i < model_.inputs.size(); ++i) {
      const std::string& name = model_.inputs[i].name();
      const InputResult* input = result_.inputs.find(name);
      if (!is_behind[i] || input == nullptr) continue;
      (input->basis == "reported" ? reported : assumed).push_back(on_input(name, *input));
      any_range |= input->uncertain && input->value.value_or("").find(" to ") != std::string::npos;
    }
    const auto list = [](const char* lead, const std::vector<std::string>& items) {
      return items.empty() ? "" : fmt::format(" {}: {}.", lead, fmt::join(items, "; "));
    };
    return list("We take as reported", reported) + list("We assume", assumed) +
           (any_range ? " An input given as \"A to B\" has those as its 5% and 95% points." : "");
  }

  [[nodiscard]] std::string on_method() const {
    std::vector<std::string> ranks;
    for (const auto& [pair, rank] : result_.correlations)
      ranks.push_back(fmt::format("{:g} between {} and {}", rank, pair.first, pair.second));
    return (ranks.empty() ? "" : " Their rank correlations are " + listed(ranks) + ".") +
           (result_.evidence ? " The figures are given that " + result_.evidence->in_words + "." : "") +
           fmt::format(" Each estimate is the median of {} Monte Carlo samples, from giveortake {} with seed {}.",
                       grouped(result_.counted()), result_.version, result_.seed);
  }

  const Result& result_;
  Model model_;
  std::vector<const Output*> outputs_;
};

}  // namespace

RunStatement statement_of(const Result& result) {
  const StatementWriter writer(result);
  return {printable(writer.paragraph()), writer.hardware(), writer.what_if(), writer.scenario()};
}

}  // namespace giveortake

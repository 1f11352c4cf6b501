#include "host/engine/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "host/views/wording/clauses.hpp"
#include "host/views/wording/words.hpp"

namespace giveortake {
namespace {

constexpr double kFewestBeyondQuantile = 10;
constexpr double kWidestSettledIndex = 0.1;  // of its 95% interval

/// Follows the values that are not finite back from an output to where they began.
NodeId first_fault(const Graph& graph, NodeId id, const std::vector<double>& values) {
  while (true) {
    const Node& node = graph[id];
    std::span<const NodeId> operands = node.used();
    if (node.op == Op::kIf && !std::isnan(values[operands[0]]))
      operands = operands.subspan(values[operands[0]] != 0 ? 1 : 2, 1);
    const auto bad =
        std::ranges::find_if(operands, [&](NodeId operand) { return !std::isfinite(values[operand]); });
    if (bad == operands.end()) return id;
    id = *bad;
  }
}

std::string describe_fault(const Model& model, NodeId id, const std::vector<double>& values) {
  const Node& node = model.graph[id];
  const auto& [owner, operation] = model.origins[id];
  const char* outcome = std::isnan(values[id]) ? "is undefined" : "is infinite";
  if (node.op == Op::kInput) return fmt::format("a draw of '{}' {}", owner, outcome);
  if (node.op == Op::kConstant || node.used().size() > 2)
    return fmt::format("'{}' in the formula of '{}' {}", operation, owner, outcome);
  const double a = values[node.operands[0]];
  if (node.used().size() == 1)
    return fmt::format("{}({:g}) in the formula of '{}' {}", node.op == Op::kSqrt ? "sqrt" : operation, a, owner,
                       outcome);
  const char* kind = node.op == Op::kDivide ? "the division " : (node.op == Op::kPower ? "the power " : "");
  const char* sign = node.op == Op::kDivide ? "/" : (node.op == Op::kMultiply ? "*" : operation.c_str());
  return fmt::format("{}{:g} {} {:g} in the formula of '{}' {}", kind, a, sign, values[node.operands[1]], owner,
                     outcome);
}

}  // namespace

std::string explain_invalid(const Model& model, std::size_t output, std::span<const double> inputs,
                            std::uint64_t invalid, std::uint64_t samples) {
  constexpr std::size_t kMostInputsShown = 6;
  const std::string summary =
      fmt::format("'{}': {} of {} samples ({:.3g}%) are not finite and are left out", model.outputs[output].name(),
                  invalid, samples, 100 * static_cast<double>(invalid) / static_cast<double>(samples));
  const std::vector<double> values = model.evaluate(inputs);
  if (std::isfinite(values[model.outputs[output].node]))
    return summary + ". They lie within a rounding of where its formula is undefined";

  const NodeId fault = first_fault(model.graph, model.outputs[output].node, values);
  const std::vector<bool> behind = model.inputs_behind(std::array{fault});
  std::vector<std::string> draws;
  for (std::size_t i = 0; i < inputs.size() && draws.size() < kMostInputsShown; ++i) {
    if (behind[i]) draws.push_back(fmt::format("{} = {:g}", model.inputs[i].name(), inputs[i]));
  }
  return fmt::format("{}. In the first, {}{}. Narrow the inputs, or guard it with if()", summary,
                     describe_fault(model, fault, values), draws.empty() ? "" : ", at " + listed(draws));
}

void HeavyTails::examine(const std::string& name, const TalliedOutput& output, std::vector<std::string>& warnings) {
  if (output.count() < 2 || output.is_constant()) return;
  const double share = output.largest_share_of_variance();
  const double usual =
      0.02 + 100 / output.count();  // in a small run, even a light tail gives one sample a large share
  if (std::isnan(output.sd())) {
    warnings.push_back(
        fmt::format("'{}' has tails so heavy that its variance cannot be computed. Quote its quantiles", name));
  } else if (share > usual) {
    names_.push_back("'" + name + "'");
    largest_share_ = std::max(largest_share_, share);
    are_positive_ = are_positive_ && output.range().low > 0;
  }
}

void HeavyTails::warn(std::vector<std::string>& warnings) const {
  if (names_.empty()) return;
  const bool one = names_.size() == 1;
  warnings.push_back(fmt::format(
      "{0} has heavy tails: one sample carries {1}{2:.0f}% of its variance, so its mean, sd and linear-scale "
      "indices have not converged, whatever their error bars say. Quote its quantiles{3}",
      (one ? "" : "each of ") + listed(names_), one ? "" : "up to ", 100 * largest_share_,
      are_positive_ ? ", and use --scale log" : ""));
}

void warn_of_stray_headlines(const Model& model, Result& result) {
  constexpr double kRounding = 0.005;
  for (const Output& declared : model.outputs) {
    const Written* advice = declared.declared.find(Quantity::Key::kHeadlineWarning);
    const OutputResult* output = advice == nullptr ? nullptr : result.outputs.find(declared.name());
    if (output == nullptr || !output->headline) continue;
    const double value = output->headline->value;
    const double leeway = output->constant ? kRounding * std::abs(value) : 0;
    const Ends ends = output->interval;
    if (!(value < ends.low - leeway || value > ends.high + leeway)) continue;
    const Amounts amounts(output->unit, value > 0 ? std::min(value, output->median()) : output->median());
    const int digits = digits_beside(value, ends, amounts);
    result.warnings.push_back(
        fmt::format("{} gave {} for the {}, which is outside our {}: {}",
                    output->headline->by.empty() ? "the headline" : output->headline->by,
                    amounts.as_typed(value, std::max(digits, 3)), words_for(declared.declared),
                    output->constant ? amounts.exact(ends.low)
                                     : fmt::format("{:g}% interval of {}", 100 * result.interval,
                                                   amounts.range(ends.low, ends.high, digits)),
                    advice->text));
  }
}

void warn_of_few_samples(Result& result) {
  if (result.tolerance && !result.tolerance->reached) {
    result.warnings.push_back(fmt::format(
        "the tolerance of {:g}% was not reached: at the cap of {} samples, the worst quantile's error is {:.2g}% "
        "of its interval. Raise the cap with --samples",
        100 * result.tolerance->target, result.tolerance->cap, 100 * result.tolerance->achieved));
  }
  double fewest = kInfinity;
  for (const auto& [name, output] : result.outputs) {
    if (!output.constant && !output.yes_or_no && output.invalid < result.counted())
      fewest = std::min(fewest, static_cast<double>(result.counted() - output.invalid));
  }
  std::optional<double> innermost;
  const double end = central_levels(result.interval).low;
  if (end * fewest < kFewestBeyondQuantile) innermost = end;
  for (const double level : kQuantileLevels) {
    if (level <= 0.5 && level * fewest < kFewestBeyondQuantile) innermost = std::max(level, innermost.value_or(0));
  }
  if (!innermost) return;
  result.warnings.push_back(fmt::format(
      "too few samples lie beyond the {:g}% and {:g}% quantiles (fewer than {}) to trust them or any further out. "
      "They need {:.0f} {} samples",
      100 * *innermost, 100 - 100 * *innermost, kFewestBeyondQuantile, kFewestBeyondQuantile / *innermost,
      result.evidence ? "kept" : "valid"));
}

void warn_of_loose_indices(Result& result) {
  std::vector<std::string> loose;
  double widest = 0;
  for (const auto& [name, output] : result.outputs) {
    if (!output.sensitivity) continue;
    double own = 0;
    for (const Index index : output.sensitivity->every_index()) own = std::max(own, index.high - index.low);
    if (own > kWidestSettledIndex) loose.push_back("'" + name + "'");
    widest = std::max(widest, own);
  }
  if (loose.empty()) return;
  result.warnings.push_back(fmt::format(
      "the indices of {} have not converged: a 95% interval is {:.2g} wide. Raise {}", listed(loose), widest,
      result.evidence && result.sensitivity_samples == result.counted() ? "--samples" : "--sensitivity-samples"));
}

}  // namespace giveortake

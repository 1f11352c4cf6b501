#include "host/engine/blind_spots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/views/wording/format.hpp"
#include "scenarios/language/numbers.hpp"

namespace giveortake {
namespace {

/// Of an output's variance. Less than this going unseen is not worth a warning.
constexpr double kShareThatMatters = 0.1;

/// How a node depends on the uncertain inputs.
enum class Motion {
  kFixed,
  kSmooth,  // so if it is the same in every sample, it is the same everywhere
  kStepped  // it may be flat over most of their range, and not over the rest
};

Motion motion_of(const Input& input) {
  if (input.column) return Motion::kSmooth;  // every draw is seen
  if (!input.distribution || input.distribution->support().low == input.distribution->support().high)
    return Motion::kFixed;
  return input.distribution->shape().facts().atoms.empty() ? Motion::kSmooth : Motion::kStepped;
}

bool has_flat_parts(Op op) {
  // A steep power or exponential underflows, or is lost beside another term.
  return std::ranges::count(std::array{Op::kIf, Op::kFloor, Op::kCeil, Op::kMin, Op::kMax, Op::kAbs, Op::kLess,
                                       Op::kLessEqual, Op::kEqual, Op::kNotEqual, Op::kExp},
                            op) > 0;
}

/// `values` are those of the nodes at any one point.
bool may_vary_unseen(const Model& model, NodeId output, const std::vector<double>& values) {
  std::vector<Motion> motions(output + 1, Motion::kFixed);
  const auto is_zero = [&](NodeId id) { return motions[id] == Motion::kFixed && values[id] == 0; };
  for (NodeId id = 0; id <= output; ++id) {
    const Node& node = model.graph[id];
    const auto& [a, b, c] = node.operands;
    if (node.op == Op::kInput) {
      motions[id] = motion_of(model.inputs[node.payload]);
      continue;
    }
    if (node.op == Op::kIf && motions[a] == Motion::kFixed) {
      motions[id] = motions[values[a] != 0 ? b : c];
      continue;
    }
    const bool cancels = (node.op == Op::kSubtract || node.op == Op::kDivide) && a == b;
    const bool vanishes =
        (node.op == Op::kMultiply && (is_zero(a) || is_zero(b))) || (node.op == Op::kDivide && is_zero(a));
    if (cancels || vanishes) continue;
    for (const NodeId operand : node.used()) motions[id] = std::max(motions[id], motions[operand]);
    if (motions[id] != Motion::kFixed && has_flat_parts(node.op)) motions[id] = Motion::kStepped;
  }
  return motions[output] == Motion::kStepped;
}

std::vector<double> medians_in(const Result& result) {
  std::vector<double> medians;
  for (const auto& [name, input] : result.inputs) medians.push_back(input.median);
  return medians;
}

/// Tries the least and the greatest value of each discrete input, where that is too rare to count on.
void warn_of_undrawn_values(const Model& model, std::size_t number, Result& result) {
  constexpr double kSurelyDrawn = 20;  // expected times
  const auto& [name, output] = result.outputs.at(number);
  const NodeId node = model.outputs[number].node;
  for (std::size_t i = 0; i < model.inputs.size(); ++i) {
    const Input& input = model.inputs[i];
    if (!input.used || input.informed || motion_of(input) != Motion::kStepped || !input.declared.data.empty())
      continue;
    const std::vector<Atom> atoms = input.distribution->atoms();
    for (const Atom& atom : {atoms.front(), atoms.back()}) {
      if (atom.mass * static_cast<double>(result.counted()) >= kSurelyDrawn) continue;
      std::vector<double> inputs = medians_in(result);
      inputs[i] = atom.value;
      const double value = model.evaluate(inputs)[node];
      const double beyond = std::max(value - output.max, output.min - value);
      if (!(beyond > 0 && atom.mass * beyond * beyond > kShareThatMatters * output.sd * output.sd)) continue;
      result.warnings.push_back(
          fmt::format("'{}' would be about {:.3g} where '{}' is {:g}, which has a chance of {:.2g} and was never "
                      "drawn. Its mean, sd "
                      "and indices leave that out; raise --samples",
                      name, value, input.name(), atom.value, atom.mass));
      return;
    }
  }
}

/// A table of a few measurements has gaps that say nothing of the world.
double values_known(const Model& model, NodeId node, double samples) {
  const std::vector<bool> behind = model.inputs_behind({&node, 1});
  for (std::size_t i = 0; i < behind.size(); ++i) {
    for (const auto& [key, column] : model.inputs[i].declared.data) {
      if (behind[i]) samples = std::min(samples, static_cast<double>(column->size()));
    }
  }
  return samples;
}

}  // namespace

void look_for_blind_spots(const Model& model, std::size_t output, const TalliedOutput& tallied, Result& result) {
  auto& [name, found] = result.outputs.at(output);
  const NodeId node = model.outputs[output].node;
  if (found.constant) {
    found.may_vary = !found.stated && may_vary_unseen(model, node, model.evaluate(medians_in(result)));
    if (!found.may_vary) return;
    // The rule of three: an event that N samples all miss has a chance below 3 / N, with 95% confidence.
    result.warnings.push_back(
        fmt::format("'{}' never varied in {} samples, though its inputs do. They cannot rule out another value "
                    "with a chance of "
                    "up to {:.1g}; raise --samples to look further",
                    name, grouped(result.counted() - found.invalid), std::min(1.0, 3 / tallied.count())));
    return;
  }
  warn_of_undrawn_values(model, output, result);
  if (!found.headline || found.headline->share_at > 0) return;
  found.headline->in_gap = lies_in_gap(
      found.headline->value, values_known(model, node, tallied.count()),
      [&](double x) { return tallied.share_below(x); }, [&](double level) { return tallied.quantile(level); });
}

void warn_of_missed_variance(const std::string& name, const OutputResult& output, Index variance, bool is_log,
                             Result& result) {
  const double seen = is_log ? output.least_log_variance : output.sd * output.sd;
  // Four standard errors of each. The run's own has none, so it is scaled from the other, or a skewed output's.
  const auto samples = static_cast<double>(result.samples);
  const double error = variance.high - variance.low;
  const double own_error =
      std::max(error * std::sqrt(2 * static_cast<double>(result.sensitivity_samples) / samples),
               4 * seen * std::sqrt(8 / samples));
  if (!(seen - variance.value > std::max(kShareThatMatters * seen, std::hypot(error, own_error)))) return;
  result.warnings.push_back(
      fmt::format("the indices of '{}' missed a rare event: the two passes' variances disagree, and theirs is {} "
                  "of the run's. Do "
                  "not quote them; raise --sensitivity-samples",
                  name, percentage(variance.value / seen)));
}

bool lies_in_gap(double x, double count, const std::function<double(double)>& share_below,
                 const std::function<double(double)>& quantile) {
  constexpr double kReach = 0.05;        // of the width of the bulk around it
  constexpr double kEmpty = 0.005;       // of the rarer side; an even spread would put 20 times this within reach
  constexpr double kFewestOnSide = 100;  // so that emptiness is no accident
  const double rarer = std::min(share_below(x), 1 - share_below(x));
  if (!(rarer * count >= kFewestOnSide)) return false;
  const double reach = std::max(kReach * (quantile(1 - rarer / 2) - quantile(rarer / 2)),
                                std::min(half_of_last_digit(x), 0.1 * std::abs(x)));
  return share_below(x + reach) - share_below(x - reach) < kEmpty * rarer;
}

}  // namespace giveortake

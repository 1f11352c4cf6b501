#include "host/engine/propagation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/engine/diagnostics.hpp"
#include "host/engine/tallied_output.hpp"
#include "kernels/tape_listing.hpp"

namespace giveortake {
namespace {

/// Fewer would let a noisy error estimate stop the run early.
constexpr std::uint64_t kFirstToleranceTest = 65'536;

Histogram histogram_of(const TalliedOutput& output) {
  Histogram histogram;
  if (output.count() == 0) return histogram;
  const Range inner{output.quantile(0.001), output.quantile(0.999)};
  // Positive, over a decade wide, and with half of the samples crowded into the first few bins of a linear scale.
  const bool log =
      inner.low > 0 && inner.high > 10 * inner.low && output.quantile(0.5) < std::lerp(inner.low, inner.high, 0.15);
  if (log) histogram.scale = "log";
  histogram.edges.front() = output.range().low;
  histogram.edges.back() = output.range().high;
  double before = 0;
  for (std::size_t edge = 1; edge <= Histogram::kBins; ++edge) {
    double below = output.count();
    if (edge < Histogram::kBins) {
      const double t = static_cast<double>(edge - 1) / (Histogram::kBins - 2);
      const double x = log ? std::exp(std::lerp(std::log(inner.low), std::log(inner.high), t))
                           : std::lerp(inner.low, inner.high, t);
      histogram.edges[edge] = std::clamp(x, inner.low, inner.high);
      below = std::max(before, std::round(output.count() * output.share_below(histogram.edges[edge])));
    }
    histogram.counts[edge - 1] = static_cast<std::uint64_t>(below - std::exchange(before, below));
  }
  return histogram;
}

void summarise(const TalliedOutput& tallied, double interval, OutputResult& output) {
  output.mean = tallied.mean();
  output.mean_error = tallied.mean_error();
  output.sd = tallied.sd();
  output.min = tallied.range().low;
  output.max = tallied.range().high;
  output.invalid = tallied.invalid();
  output.constant = tallied.is_constant();
  for (const double level : kQuantileLevels) {
    output.quantiles.emplace_back(fmt::format("{}", level), tallied.quantile(level));
    output.quantile_errors.emplace_back(fmt::format("{}", level), tallied.quantile_error(level));
  }
  const Ends levels = central_levels(interval);
  output.interval = {tallied.quantile(levels.low), tallied.quantile(levels.high)};
  output.interval_errors = {tallied.quantile_error(levels.low), tallied.quantile_error(levels.high)};
  if (output.headline) output.headline->share_below = tallied.share_below(output.headline->value);
  output.histogram = histogram_of(tallied);
}

/// The largest error of a 5%, 50% or 95% quantile, as a share of its output's 90% interval.
double worst_precision(const Program& program, const Tally& tally) {
  double worst = 0;
  for (std::size_t number = 0; number < program.tallies.size(); ++number) {
    const TalliedOutput output(program, tally, number);
    if (output.is_constant()) continue;
    const double width = output.quantile(0.95) - output.quantile(0.05);
    for (const double level : {0.05, 0.5, 0.95}) {
      if (const double error = output.quantile_error(level); error > 0) worst = std::max(worst, error / width);
    }
  }
  return worst;
}

}  // namespace

Sampling sampling_for(const FittedModel& fitted) {
  const Options& options = fitted.options;
  std::uint64_t samples =
      options.samples.value_or(options.tolerance ? Options::kDefaultSampleCap : Options::kDefaultSamples);
  if (fitted.model.draws) samples = options.samples.value_or(fitted.model.draws->rows());
  const auto replicates = static_cast<std::uint32_t>(
      options.sampler == Sampler::kSobol ? std::min<std::uint64_t>(kReplicates, samples) : 1);
  return {options.sampler, options.seed, samples, replicates};
}

Propagation::Propagation(const FittedModel& fitted, std::span<const OutputPlan> plans)
    : fitted_(fitted),
      sample_graph_(fitted, SampleGraph::Purpose::kPropagation),
      inputs_(sample_graph_.draw().inputs),
      sampling_(sampling_for(fitted)) {
  const std::vector<NodeId> outputs = sample_graph_.outputs(inputs_);
  for (std::size_t i = 0; i < outputs.size(); ++i) sample_graph_.builder.tally(outputs[i], plans[i].tally);
}

std::string Propagation::listing() const {
  const Model& model = fitted_.model;
  return listing_of(program(), [&](const Instruction& step) -> std::string {
    if (step.op == Op::kTally) return model.outputs[step.payload].name();
    if (step.op != Op::kCurve) return "";
    if (step.payload < model.inputs.size()) return model.inputs[step.payload].name();
    return step.payload == model.inputs.size() ? "to a normal score" : "from a normal score";
  });
}

/// Each doubling adds whole rounds to the tally, so the answer is that of a plain run of the final size.
Tally Propagation::run_to_tolerance(const Executable& executable, const Control& control, Result& result) const {
  Convergence& convergence =
      result.tolerance.emplace(Convergence{.target = *fitted_.options.tolerance, .cap = sampling_.samples});
  Tally tally(executable.program(), sampling_.replicates);
  std::uint64_t rounds_done = 0;
  for (std::uint64_t size =
           std::max<std::uint64_t>(kFirstToleranceTest, std::uint64_t{sampling_.replicates} * kChunkSamples);
       ; size *= 2) {
    result.samples = std::min(size, convergence.cap);
    Layout layout = Layout::whole(result.samples, sampling_.replicates);
    layout.rounds.begin = std::exchange(rounds_done, layout.rounds.end);
    const double done = static_cast<double>(layout.rounds.begin) / static_cast<double>(layout.rounds.end);
    const double of_cap = static_cast<double>(result.samples) / static_cast<double>(convergence.cap);
    tally.merge(executable.run(layout, control.part(done * of_cap, of_cap)));
    convergence.achieved = worst_precision(executable.program(), tally);
    convergence.reached = convergence.achieved <= convergence.target && result.samples > 1;
    if (convergence.reached || result.samples == convergence.cap) return tally;
  }
}

void Propagation::run(const Control& control, Result& result) const {
  const Executable executable(sample_graph_, sampling_, *fitted_.backend);
  result.samples = sampling_.samples;
  result.replicates = sampling_.replicates;
  const Tally tally = fitted_.options.tolerance ? run_to_tolerance(executable, control, result)
                                                : executable.run(executable.whole(), control);

  for (std::size_t number = 0; number < result.outputs.size(); ++number) {
    const TalliedOutput tallied(executable.program(), tally, number);
    auto& [name, output] = result.outputs.at(number);
    summarise(tallied, result.interval, output);
    if (output.invalid > 0) {
      const std::vector<double> values =
          executable.replay_sample(static_cast<std::uint64_t>(tally.extremes.first_invalid[number]));
      std::vector<double> inputs;
      for (const NodeId node : inputs_) inputs.push_back(values[node]);
      result.warnings.push_back(explain_invalid(fitted_.model, number, inputs, output.invalid, result.samples));
    }
    warn_of_heavy_tails(name, tallied, result.warnings);
  }
  warn_of_few_samples(result);
}

Named<std::vector<double>> Propagation::keep(std::uint64_t samples, const Control& control) const {
  SampleGraph sample_graph(fitted_, SampleGraph::Purpose::kPropagation);
  const std::vector<NodeId> inputs = sample_graph.draw().inputs;
  const std::vector<NodeId> outputs = sample_graph.outputs(inputs);
  Named<std::vector<double>> kept;
  std::vector<std::size_t> sampled;
  const auto add = [&](const std::string& name, NodeId node) {
    // A constant is not sampled, so it keeps all its digits in single precision too.
    const std::optional<double> constant = sample_graph.builder.graph().constant_value(node);
    kept.emplace_back(name, std::vector<double>(constant ? samples : 0, constant.value_or(0)));
    if (constant) return;
    sampled.push_back(kept.size() - 1);
    sample_graph.builder.store(node);
  };
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (fitted_.model.inputs[i].used && fitted_.model.inputs[i].is_uncertain())
      add(fitted_.model.inputs[i].name(), inputs[i]);
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) add(fitted_.model.outputs[i].name(), outputs[i]);

  Sampling first = sampling_;
  first.samples = samples;
  std::vector<std::vector<double>> columns = Executable(sample_graph, first, *fitted_.backend).collect(control);
  for (std::size_t i = 0; i < columns.size(); ++i) kept.at(sampled[i]).second = std::move(columns[i]);
  return kept;
}

}  // namespace giveortake

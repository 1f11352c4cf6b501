#include "host/engine/propagation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/engine/blind_spots.hpp"
#include "host/engine/diagnostics.hpp"
#include "host/engine/evidence/search.hpp"
#include "host/engine/evidence/strain.hpp"
#include "host/engine/tallied_output.hpp"
#include "host/engine/tally_exchange.hpp"
#include "kernels/tape_listing.hpp"

namespace giveortake {
namespace {

/// Fewer would let a noisy error estimate stop the run early.
constexpr std::uint64_t kFirstToleranceTest = 65'536;

/// Of the kept samples, a tally lists enough for the default of --keep and of the drivers.
constexpr std::size_t kListed = SampleColumns::kPieceRows;

/// The largest error of a 5%, 50% or 95% quantile, as a share of its output's 90% interval.
double worst_precision(const Program& program, const Tally& tally, std::size_t outputs) {
  double worst = 0;
  for (std::size_t number = 0; number < outputs; ++number) {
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
  std::uint64_t samples = options.samples.value_or(
      options.tolerance || !fitted.evidence.empty() ? options.sample_cap : options.default_samples);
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
  const Options& options = fitted.options;
  const bool wants_samples = options.keep > 0 || options.exchange != nullptr || !options.sensitivity ||
                             !options.sensitivity->names().empty();
  sample_graph_.sieve_by_evidence(inputs_, wants_samples ? kListed : 0);
  const std::vector<NodeId> tallied = sample_graph_.tallied(inputs_);
  for (std::size_t i = 0; i < tallied.size(); ++i) sample_graph_.builder.tally(tallied[i], plans[i].tally);
}

std::string Propagation::listing() const {
  const Model& model = fitted_.model;
  return listing_of(program(), [&](const Instruction& step) -> std::string {
    if (step.op == Op::kTally && step.payload < model.outputs.size()) return model.outputs[step.payload].name();
    if (step.op == Op::kTally) return model.inputs[fitted_.informed[step.payload - model.outputs.size()]].name();
    if (step.op == Op::kMoments) return "the kept samples";
    if (step.op != Op::kCurve) return "";
    if (step.payload < model.inputs.size()) return model.inputs[step.payload].name();
    return std::array{"to a normal score", "from a normal score", "the misfit allowed"}.at(step.payload -
                                                                                           model.inputs.size());
  });
}

/// Each step adds whole rounds to the tally, so the answer is that of a plain run of the final size. Evidence must
/// keep its default count first; then any tolerance doubles the size.
Tally Propagation::run_until_enough(const Executable& executable, const Control& control, Result& result) const {
  const Program& program = executable.program();
  const std::uint64_t cap = sampling_.samples;
  if (fitted_.options.tolerance) result.tolerance = {.target = *fitted_.options.tolerance, .cap = cap};
  Tally tally(program, sampling_.replicates);
  std::uint64_t rounds_done = 0;
  std::uint64_t size =
      std::max<std::uint64_t>(kFirstToleranceTest, std::uint64_t{sampling_.replicates} * kChunkSamples);
  while (true) {
    // The top of a file of draws may be one chain, so they are all used.
    result.samples = fitted_.model.draws ? cap : std::min(size, cap);
    Layout layout = Layout::whole(result.samples, sampling_.replicates);
    layout.rounds.begin = std::exchange(rounds_done, layout.rounds.end);
    const double done = static_cast<double>(layout.rounds.begin) / static_cast<double>(layout.rounds.end);
    const double of_cap = static_cast<double>(result.samples) / static_cast<double>(cap);
    tally.merge(executable.run(layout, control.part(done * of_cap, of_cap)));

    const std::uint64_t counted = program.sieve ? tally.passed(program) : result.samples;
    const bool keeps_too_few = program.sieve && counted < Evidence::kEnough;
    if (std::optional<Convergence>& convergence = result.tolerance) {
      convergence->achieved = worst_precision(program, tally, result.outputs.size());
      convergence->reached = convergence->achieved <= convergence->target && counted > 1;
    }
    const bool is_enough = !keeps_too_few && (!result.tolerance || result.tolerance->reached);
    if (result.evidence)
      result.evidence->stopped_by =
          !is_enough ? stops::kCap : (result.tolerance ? stops::kTolerance : stops::kKept);
    if (is_enough || result.samples == cap) return tally;
    size = keeps_too_few ? next_size(size, counted, Evidence::kEnough, sampling_.replicates) : 2 * size;
  }
}

void Propagation::run(const Control& control, Result& result) {
  const Options& options = fitted_.options;
  const Executable executable(sample_graph_, sampling_, *fitted_.backend);
  result.samples = sampling_.samples;
  result.replicates = sampling_.replicates;
  const bool is_open_ended = options.tolerance || (result.evidence && !options.samples);
  tally_ =
      is_open_ended ? run_until_enough(executable, control, result) : executable.run(executable.whole(), control);
  tried_ = kept_ = result.samples;
  if (result.evidence) {
    result.evidence->tried = tried_;
    result.evidence->kept = kept_ = tally_.passed(executable.program());
    if (options.exchange != nullptr && !options.exchange->sees_whole_run()) return;  // a shard may keep none
    if (kept_ == 0) throw nothing_kept(fitted_, tried_, control);
  }
  summarise(result);
}

void Propagation::adopt(Tally tally, Result& result) {
  tally_ = std::move(tally);
  tried_ = kept_ = result.samples = sampling_.samples;
  result.replicates = sampling_.replicates;
  summarise(result);
}

std::string Propagation::explain_invalid_samples(std::size_t output, const Result& result) const {
  const auto& [name, found] = result.outputs.at(output);
  if (fitted_.joint != nullptr) {
    return fmt::format(
        "'{}': {} of {} samples are not finite and are left out, for all the rows at once. 'giveortake batch' "
        "shows "
        "which rows have such samples, or fall below 0 where a logarithm is taken",
        name, found.invalid, result.counted());
  }
  const std::vector<double> values =
      Executable(sample_graph_, sampling_, fitted_.cpu)
          .replay_sample(static_cast<std::uint64_t>(tally_.extremes.first_invalid[output]));
  std::vector<double> inputs;
  for (const NodeId node : inputs_) inputs.push_back(values[node]);
  return explain_invalid(fitted_.model, output, inputs, found.invalid, result.counted());
}

void Propagation::summarise(Result& result) const {
  constexpr double kRoundingOfLongSums = 1e-11;
  const Program& tables = sample_graph_.builder.tables();
  HeavyTails heavy_tails;
  for (std::size_t number = 0; number < result.outputs.size(); ++number) {
    const TalliedOutput tallied(tables, tally_, number);
    auto& [name, output] = result.outputs.at(number);
    tallied.summarise(result.interval, output);
    if (fitted_.joint != nullptr)
      output.constant |= output.max - output.min < kRoundingOfLongSums * std::abs(output.mean);
    if (number >= fitted_.leading_outputs) continue;
    if (output.invalid > 0) result.warnings.push_back(explain_invalid_samples(number, result));
    if (!output.constant && fitted_.options.shows_moments) heavy_tails.examine(name, tallied, result.warnings);
    if (fitted_.joint == nullptr) look_for_blind_spots(fitted_.model, number, tallied, result);
    if (fitted_.options.log_scale && result.sensitivity_samples > 0)
      output.least_log_variance = tallied.least_log_variance();
  }
  heavy_tails.warn(result.warnings);
  if (fitted_.joint == nullptr) warn_of_stray_headlines(fitted_.model, result);
  warn_of_few_samples(result);
  for (std::size_t i = 0; i < fitted_.informed.size(); ++i) {
    result.inputs.at(fitted_.informed[i]).second.given =
        TalliedOutput(tables, tally_, result.outputs.size() + i).summary(result.interval);
  }
}

SampleColumns Propagation::numbers_kept(std::uint64_t samples, const Control& control) const {
  Sampling as_run = sampling_;
  as_run.samples = tried_;
  return kept_numbers(fitted_, as_run, tally_, samples, kept_, control);
}

SampleColumns Propagation::keep(std::uint64_t samples, const Control& control) const {
  const Model& model = fitted_.model;
  SampleGraph drawn(fitted_, SampleGraph::Purpose::kPropagation);
  const std::vector<NodeId> inputs = drawn.draw().inputs;
  const std::vector<NodeId> outputs = drawn.outputs(inputs);
  Named<NodeId> nodes;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const bool is_an_output_too = model.inputs[i].declared.flag(Quantity::Key::kReport);
    if (model.inputs[i].used && model.inputs[i].is_uncertain() && !is_an_output_too)
      nodes.emplace_back(model.inputs[i].name(), inputs[i]);
  }
  for (std::size_t i = 0; i < fitted_.leading_outputs; ++i) nodes.emplace_back(model.outputs[i].name(), outputs[i]);

  // A few columns and rows at a time, so that memory grows with neither. Each sample is the same whenever drawn.
  constexpr std::uint64_t kValuesAtOnce = 1 << 21;
  const std::uint64_t per_round =
      fitted_.evidence.empty() ? std::uint64_t{sampling_.replicates} * kChunkSamples : SampleColumns::kPieceRows;
  const std::size_t columns_at_once =
      kValuesAtOnce /
      std::clamp<std::uint64_t>(samples, 2 * kChunkSamples, std::max<std::uint64_t>(per_round, 2 * kChunkSamples));
  SampleColumns kept(nodes.keys(), samples);
  Sampling first = sampling_;
  first.samples = fitted_.evidence.empty() ? samples : tried_;
  const SampleColumns numbers = fitted_.evidence.empty() ? SampleColumns() : numbers_kept(samples, control);
  for (std::size_t start = 0; start < nodes.size(); start += columns_at_once) {
    const std::size_t columns = std::min(columns_at_once, nodes.size() - start);
    SampleGraph graph = drawn;
    for (std::size_t i = 0; i < columns; ++i) graph.builder.store(nodes.at(start + i).second);
    const Executable executable(graph, first, *fitted_.backend);
    const std::uint64_t rounds_at_once =
        numbers.rows() > 0 ? 1 : std::max<std::uint64_t>(1, kValuesAtOnce / (columns * per_round));
    const auto collect = [&](std::uint64_t round) {
      if (numbers.rows() == 0) return executable.collect({round, round + rounds_at_once}, control);
      const std::vector<double> piece = numbers.piece(0, round * per_round);
      return executable.collect_numbered(std::vector<std::uint64_t>(piece.begin(), piece.end()), control);
    };
    for (std::uint64_t round = 0; round * per_round < samples; round += rounds_at_once) {
      std::vector<std::vector<double>> values = collect(round);
      for (std::size_t i = 0; i < columns; ++i) {
        // A constant keeps all its digits in single precision too.
        if (const auto constant = drawn.builder.graph().constant_value(nodes.at(start + i).second))
          std::ranges::fill(values[i], *constant);
        kept.write(start + i, round * per_round, values[i]);
      }
    }
  }
  return kept;
}

}  // namespace giveortake

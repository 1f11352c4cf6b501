#include "host/engine/precision/examination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/engine/pick_freeze.hpp"
#include "host/engine/precision/evidence_watch.hpp"
#include "kernels/tally_targets.hpp"

namespace giveortake {
namespace {

/// Large models get fewer probes, so that each stage evaluates about this many nodes: a second's work, or less.
constexpr std::size_t kWorkPerStage = 20'000'000;
constexpr std::size_t kFewestProbes = 1024;
constexpr std::size_t kMostProbes = 8192;
constexpr std::size_t kMostTailProbes = 32;
/// Of nodes times inputs and rows. Past this, even the fewest probes would take longer than single precision saves.
constexpr std::size_t kMostWork = 50'000'000;

/// Under evidence, the probes are sought among a sixteenth as many samples as the run tries, within these limits.
constexpr Span kKeptProbes{64, 2048};
constexpr Span kProbeTries{1 << 25, 1 << 30};

/// The last 2^-32 of a tail is one float uniform. Doubles go on to 2^-53, which is cut into this many bands.
constexpr int kTailBands = 7;
constexpr int kOctavesPerBand = 3;

/// An error of this share of a sample's size is no mere rounding.
constexpr double kGrossError = 0x1p-10;
/// Above this share of the deviation, rounding is traced to a step that cancels.
constexpr double kOrdinaryNoise = 1e-5;
/// If one probe has this share of the variance, the probes say nothing of the samples that will matter.
constexpr double kHeavyShare = 0.25;

constexpr const char* kUnbinnable =
    "cannot be binned in floats: it varies too little for its size, or is too near overflow or underflow";

/// An output that varies, or its logarithm.
struct Examined {
  std::size_t output;
  bool log;
  NodeId node;
  std::optional<ProbedOutput> probed;  // unset for the logarithm of what is not always positive
  Drift from_tails;
  NodeId heaviest_tail = 0;
};

struct Fault {
  Objections::Subject subject;
  std::string words;
};

struct Limit {
  double share_of_plan;
  InputError objection;
};

class Examination {
 public:
  Examination(const FittedModel& fitted, std::span<const OutputPlan> plans, PlannedCounts counts,
              const Control& control)
      : fitted_(fitted),
        plans_(plans),
        counts_(counts),
        control_(control),
        sample_graph_(fitted, SampleGraph::Purpose::kPilot),
        placed_(sample_graph_.builder.graph().splice(fitted.model.graph, sample_graph_.draw().inputs)),
        objections_(fitted.model, placed_),
        evidence_(fitted.model, placed_),
        twins_(sample_graph_, choose_examined()),
        watch_(twins_) {}

  SingleGuard::BoundsByOutput run() {
    require_bins_for_the_rest();
    if (examined_.empty() && fitted_.evidence.empty()) return {};
    const std::size_t nodes = twins_.graph().size();
    const std::size_t rows = fitted_.model.draws ? fitted_.model.draws->rows() : 0;
    if (nodes * (twins_.probabilities().size() + rows) > kMostWork)
      throw Objections::refuse(objections_.output(examined_.empty() ? 0 : examined_[0].output),
                               "has too many inputs, operations or rows of draws to check");
    std::size_t probes = std::clamp(kWorkPerStage / nodes, kFewestProbes, kMostProbes);
    if (twins_.streams() == 0) probes = std::clamp<std::size_t>(rows, 1, probes);

    if (!fitted_.evidence.empty()) probes = find_kept_probes(probes);
    probe_ordinary_samples(probes);
    from_evidence_ = evidence_.errors(twins_, watch_);
    for (std::size_t i = 0; i < probes / 8; ++i) require_close(evaluate(twins_.extreme_probe(i, probes / 8)));
    for (const NodeId probability : twins_.probabilities()) probe_tails(probability);
    // Any row of the user's draws may be unlike the rest.
    for (std::size_t row = 0; row < rows; ++row) require_close(evaluate(twins_.any_probe(row, rows)));
    limit_for_atoms();

    SingleGuard::BoundsByOutput bounds;
    for (const Examined& one : examined_) {
      if (one.probed) bounds[{one.output, one.log}] = judge(one);
    }
    if (tightest_) throw InputError(tightest_->objection);
    return bounds;
  }

 private:
  std::vector<NodeId> choose_examined() {
    Graph& graph = sample_graph_.builder.graph();
    std::vector<NodeId> roots = evidence_.roots();
    for (std::size_t output = 0; output < fitted_.model.outputs.size(); ++output) {
      if (evidence_.is_pinned(fitted_.model.outputs[output].node)) continue;
      const NodeId node = placed_[fitted_.model.outputs[output].node];
      if (const std::optional<double> constant = graph.constant_value(node); constant && std::isfinite(*constant))
        continue;
      examined_.push_back({output, false, node});
      if (counts_.base_samples > 0 && fitted_.options.log_scale)
        examined_.push_back(
            {output, true, Target::on_log_scale(output, plans_[output], Precision::kSingle).of(graph, node)});
    }
    for (const Examined& one : examined_) roots.push_back(one.node);
    return roots;
  }

  /// Of what is tallied but not examined: the outputs that a figure gives, and the informed inputs.
  void require_bins_for_the_rest() const {
    const Model& model = fitted_.model;
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      const bool is_output = i < model.outputs.size();
      if ((is_output && !evidence_.is_pinned(model.outputs[i].node)) || suits_floats(plans_[i].tally)) continue;
      throw Objections::refuse(
          is_output ? objections_.output(i)
                    : Objections::quantity(model.inputs[fitted_.informed[i - model.outputs.size()]].declared),
          kUnbinnable);
    }
  }

  std::size_t find_kept_probes(std::size_t most) {
    for (std::size_t i = 0; i < most / 4; ++i) evidence_.see_any(twins_.evaluate(twins_.any_probe(i, most / 4)));
    const std::size_t found =
        twins_.find_kept_probes(std::min<std::size_t>(most, kKeptProbes.end),
                                std::clamp(counts_.tried / 16, kProbeTries.begin, kProbeTries.end), control_);
    if (found >= kKeptProbes.begin) return found;
    throw Objections::refuse(EvidenceWatch::subject(*fitted_.evidence[0]),
                             fitted_.evidence.size() > 1 ? "and the others keep too few samples to check"
                                                         : "keeps too few samples to check");
  }

  std::vector<Twin> evaluate(const Probe& probe) {
    if (control_.cancel != nullptr && *control_.cancel) throw Cancelled();
    std::vector<Twin> values = twins_.evaluate(probe);
    watch_.see_signs([&](NodeId id) { return values[id].exact; });
    return values;
  }

  static bool is_close(const Twin& y, double variance) {
    return std::isfinite(y.single + y.leeway) &&
           std::abs(y.error()) <= kGrossError * (std::abs(y.exact) + std::sqrt(variance));
  }

  [[nodiscard]] InputError gross_error(const Examined& one, std::span<const Twin> values) const {
    if (!std::isfinite(values[one.node].exact)) {
      return Objections::refuse(
          objections_.output(one.output),
          "is not always finite, and only double can tell overflow from a formula that is undefined");
    }
    const NodeId source = source_of_error(twins_.graph(), one.node, values);
    return Objections::refuse(objections_.step(source, one.output),
                              Objections::fault_in(twins_.graph()[source].op, values[source]));
  }

  void require_close(std::span<const Twin> values) const {
    for (const Examined& one : examined_) {
      const Twin& y = values[one.node];
      if (!one.probed || (one.log && !std::isfinite(y.exact))) continue;
      if (!is_close(y, one.probed->variance())) throw gross_error(one, values);
    }
  }

  void probe_ordinary_samples(std::size_t probes) {
    std::vector<std::vector<Twin>> samples(examined_.size());
    for (std::size_t i = 0; i < probes; ++i) {
      const std::vector<Twin> values = evaluate(twins_.ordinary_probe(i, probes));
      watch_.see_ordinary(values);
      evidence_.see_kept(values);
      for (std::size_t e = 0; e < examined_.size(); ++e) samples[e].push_back(values[examined_[e].node]);
    }
    std::vector<double> levels(kQuantileLevels.begin(), kQuantileLevels.end());
    const Ends ends = central_levels(fitted_.options.interval);
    levels.insert(levels.end(), {ends.low, ends.high});

    for (std::size_t e = 0; e < examined_.size(); ++e) {
      Examined& one = examined_[e];
      const auto require = [&](const std::function<bool(const Twin&)>& holds) {
        const auto failing = std::ranges::find_if_not(samples[e], holds);
        if (failing == samples[e].end()) return;
        throw gross_error(one, twins_.evaluate(twins_.ordinary_probe(failing - samples[e].begin(), probes)));
      };
      const auto is_defined = [](const Twin& y) { return std::isfinite(y.exact); };
      if (one.log && !std::ranges::all_of(samples[e], is_defined)) continue;
      require(is_defined);
      one.probed.emplace(samples[e], levels, plans_[one.output].tally.bit_bins.origin);
      require([&](const Twin& y) { return is_close(y, one.probed->variance()); });
    }
  }

  /// What each output's mean and variance lose where one float stands for the whole end of a tail.
  void probe_tails(NodeId probability) {
    const std::size_t evaluations = twins_.probabilities().size() * 2 * (kTailBands + 3);
    const std::size_t probes =
        std::clamp<std::size_t>(kWorkPerStage / (evaluations * twins_.graph().size()), 1, kMostTailProbes);
    // A tail that the evidence keeps is that much more of the samples which count.
    const double share_kept = twins_.graph().reachable(evidence_.roots())[probability] ? twins_.share_kept() : 1;
    std::vector<Drift> lost(examined_.size());
    for (std::size_t i = 0; i < 2 * probes; ++i) {
      const bool upper = i % 2 == 1;
      Probe probe = twins_.ordinary_probe(i / 2, probes);
      probe.nudge = 0;
      if (const Node& node = twins_.graph()[probability]; node.op == Op::kUniform) {
        probe.bits[node.payload] = upper ? UINT32_MAX : 0;
        require_close(evaluate(probe));
      }
      const std::vector<double> last = twins_.evaluate_with(probe, probability, {kLeastTail<float>, upper});
      for (int band = 0; band < kTailBands; ++band) {
        const double top = std::ldexp(2.0 * kLeastTail<float>, -kOctavesPerBand * band);
        const double bottom = std::ldexp(top, -kOctavesPerBand);
        const std::vector<double> beyond =
            twins_.evaluate_with(probe, probability, {std::sqrt(top * bottom), upper});
        watch_.see_signs([&](NodeId id) { return beyond[id]; });
        const double weight =
            share_kept == 1 ? 1 : std::max(evidence_.chance_kept(last), evidence_.chance_kept(beyond)) / share_kept;
        const double mass = weight * (top - bottom) / static_cast<double>(probes);
        for (std::size_t e = 0; e < examined_.size(); ++e) {
          const Examined& one = examined_[e];
          const double y = beyond[one.node];
          const double stand_in = last[one.node];
          if (!one.probed || !std::isfinite(y - stand_in)) continue;
          lost[e] += {mass * std::abs(y - stand_in),
                      mass * std::abs((y - stand_in) * (y + stand_in - 2 * one.probed->mean()))};
        }
      }
    }
    for (std::size_t e = 0; e < examined_.size(); ++e) {
      if (lost[e].variance > examined_[e].from_tails.variance) examined_[e].heaviest_tail = probability;
      examined_[e].from_tails += lost[e];
    }
  }

  [[nodiscard]] std::string heavy_tail(const Examined& one) const {
    // Curve i is input i's.
    const auto drawn = std::ranges::find_if(twins_.needed(), [&](NodeId id) {
      const Node& node = twins_.graph()[id];
      return node.op == Op::kCurve && node.operands[0] == one.heaviest_tail &&
             node.payload < fitted_.model.inputs.size();
    });
    const std::string from =
        drawn == twins_.needed().end()
            ? ""
            : fmt::format(", mostly from '{}'", fitted_.model.inputs[twins_.graph()[*drawn].payload].name());
    return "has a heavy tail" + from +
           ": draws rarer than 1 in 4e9, which floats cannot make, would move its figures";
  }

  /// The count of the sampler's own points that is as accurate as so many independent ones. A smooth model's error
  /// with Sobol points falls about as 1 / n in each replicate; the finished run shows if it fell faster. A sieve is
  /// a jump, which takes away most of that gain.
  [[nodiscard]] double in_points(double independent) const {
    return fitted_.options.sampler == Sampler::kSobol && fitted_.evidence.empty()
               ? std::min(independent, std::sqrt(kReplicates * independent))
               : independent;
  }

  /// Keeps the limit if the run would exceed it, and by more than any other.
  void limit(double safe, std::uint64_t planned, const char* option, const Fault& fault) {
    const double share = safe / static_cast<double>(planned);
    if (share < (tightest_ ? tightest_->share_of_plan : 1))
      tightest_ = {share, Objections::refuse(fault.subject, fault.words, safe / twins_.share_kept(), option)};
  }

  [[nodiscard]] const char* samples_option() const {
    return fitted_.options.tolerance ? "--samples, the cap," : "--samples";
  }

  /// An output may turn on one value of an input, so the chance of each is held to the same standard as a figure.
  void limit_for_atoms() {
    for (const Input& input : fitted_.model.inputs) {
      if (!input.used || !input.distribution) continue;
      double safe = kInfinity;
      for (const Atom& atom : input.distribution->atoms()) {
        const Tails tails = input.distribution->tails(atom.value);
        const double float_step = 0x1p-24 * std::min(tails.below, tails.above + atom.mass);
        safe = std::min(safe, atom.mass * std::pow(kAllowedDrift / float_step, 2));
      }
      limit(in_points(safe), counts_.samples, samples_option(),
            {Objections::quantity(input.declared),
             "has a value so rare that floats cannot give it its right chance"});
    }
  }

  SingleGuard::Bounds judge(const Examined& one) {
    const ProbedOutput& probed = *one.probed;
    const std::vector<bool> behind = twins_.graph().reachable(std::array{one.node});
    const Fault rounding = rounding_fault(one, behind);
    if (const std::optional<Fault> fatal = fatal_fault(one, behind, rounding))
      throw Objections::refuse(fatal->subject, fatal->words);
    const NodeWatch::Jumps jumps = watch_.jumps(behind);
    Drift from_evidence = probed.from_misplacing(from_evidence_.misplaced);
    from_evidence += probed.from_reweighting(from_evidence_.reweighted);
    const std::array<std::pair<Drift, Fault>, 4> causes{
        {{probed.from_rounding(), rounding},
         {probed.from_misplacing(jumps.chance), {objections_.step(jumps.likeliest, one.output), Objections::kJump}},
         {one.from_tails, {objections_.output(one.output), heavy_tail(one)}},
         {from_evidence, {from_evidence_.worst, EvidenceWatch::kFault}}}};
    Drift total;
    for (const auto& [drift, fault] : causes) total += drift;

    const auto limit_by = [&](double (ProbedOutput::*safe_count)(const Drift&) const, std::uint64_t planned,
                              const char* option) {
      const auto safe = [&](const Drift& drift) { return in_points((probed.*safe_count)(drift)); };
      const auto greatest =
          std::ranges::min_element(causes, {}, [&](const auto& cause) { return safe(cause.first); });
      limit(safe(total), planned, option, greatest->second);
    };
    if (!one.log) limit_by(&ProbedOutput::safe_samples, counts_.samples, samples_option());
    if (has_indices(one)) limit_by(&ProbedOutput::safe_base_samples, counts_.base_samples, "--sensitivity-samples");
    return {total.mean, probed.index_drift(total), probed.noise()};
  }

  [[nodiscard]] Fault rounding_fault(const Examined& one, const std::vector<bool>& behind) const {
    const double noise = one.probed->noise();
    if (noise < kOrdinaryNoise)
      return {objections_.output(one.output),
              "has a figure that rounding could move by a tenth of its Monte Carlo error"};
    return {objections_.step(watch_.first_noisy(behind, noise / 4), one.output),
            "varies too little for its size, so it loses its digits to cancellation or rounding"};
  }

  /// One that no smaller count would mend.
  [[nodiscard]] std::optional<Fault> fatal_fault(const Examined& one, const std::vector<bool>& behind,
                                                 const Fault& rounding) const {
    if (one.log) return std::nullopt;
    const ProbedOutput& probed = *one.probed;
    const Objections::Subject output = objections_.output(one.output);
    if (const std::optional<NodeId> pole = watch_.pole(behind))
      return Fault{objections_.step(pole, one.output), "has a heavy tail: its divisor passes through 0"};
    if (twins_.streams() > 0 && probed.largest_share() > kHeavyShare)
      return Fault{output,
                   "has a heavy tail: its figures rest on rare samples, which cannot be checked beforehand"};
    if (const auto ruined = watch_.first_ruined(behind, kGrossError))
      return Fault{objections_.step(ruined->first, one.output),
                   Objections::fault_in(twins_.graph()[ruined->first].op, ruined->second)};
    if (const std::optional<NodeId> rare = watch_.rare_event(behind))
      return Fault{objections_.step(rare, one.output),
                   "hardly ever changes, so what happens when it does cannot be checked beforehand"};
    const Twin* atom = probed.inexact_atom();
    if (atom == nullptr && suits_floats(plans_[one.output].tally)) return std::nullopt;
    if (probed.noise() >= kOrdinaryNoise) return rounding;
    if (atom != nullptr)
      return Fault{output,
                   fmt::format("is sometimes exactly {}, which floats cannot be relied on to give", atom->exact)};
    return Fault{output, kUnbinnable};
  }

  /// They are on the log scale where that is asked for and defined.
  [[nodiscard]] bool has_indices(const Examined& one) const {
    const auto is_its_logarithm = [&](const Examined& other) {
      return other.output == one.output && other.log && other.probed;
    };
    return counts_.base_samples > 0 && (one.log || std::ranges::none_of(examined_, is_its_logarithm));
  }

  const FittedModel& fitted_;
  std::span<const OutputPlan> plans_;
  PlannedCounts counts_;
  const Control& control_;
  SampleGraph sample_graph_;
  std::vector<NodeId> placed_;
  Objections objections_;
  EvidenceWatch evidence_;
  EvidenceWatch::Errors from_evidence_;
  std::vector<Examined> examined_;
  Twins twins_;
  NodeWatch watch_;
  /// Of those that the run would exceed, so that the count offered suits every output.
  std::optional<Limit> tightest_;
};

}  // namespace

SingleGuard::BoundsByOutput examine(const FittedModel& fitted, std::span<const OutputPlan> plans,
                                    PlannedCounts counts, const Control& control) {
  return Examination(fitted, plans, counts, control).run();
}

}  // namespace giveortake

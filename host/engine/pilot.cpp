#include "host/engine/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace giveortake {
namespace {

constexpr std::uint64_t kPilotSamples = 8192;
/// For outputs that need edges of their own: enough to meet an atom of probability 1e-4 several times.
constexpr std::uint64_t kLongPilotSamples = 65'536;
constexpr std::size_t kOutputsAtOnce = 32;

/// Calls `use(output, its finite values in ascending order)` for each wanted output.
template <class Use>
void sample(const FittedModel& fitted, std::span<const std::size_t> wanted, std::uint64_t samples,
            const Control& control, Use use) {
  for (std::size_t count = 0; !wanted.empty(); wanted = wanted.subspan(count)) {
    count = std::min(wanted.size(), kOutputsAtOnce);
    SampleGraph sample_graph(fitted, SampleGraph::Purpose::kPilot);
    const std::vector<NodeId> outputs = sample_graph.outputs(sample_graph.draw().inputs);
    for (const std::size_t output : wanted.first(count)) sample_graph.builder.store(outputs[output]);
    auto columns = Executable(sample_graph, {Sampler::kRandom, fitted.options.seed, samples}, fitted.cpu)
                       .collect({0, UINT64_MAX}, control);
    for (std::size_t i = 0; i < count; ++i) {
      std::erase_if(columns[i], [](double value) { return !std::isfinite(value); });
      if (!std::ranges::is_sorted(columns[i])) std::sort(columns[i].begin(), columns[i].end());
      use(wanted[i], columns[i]);
    }
  }
}

void choose_centrings(const std::vector<double>& pilot, OutputPlan& plan) {
  plan.tally.centring = choose_centring(pilot);
  if (pilot.empty() || pilot.front() <= 0) return;
  plan.log_centring = choose_centring(
      std::vector{std::log(pilot.front()), std::log(pilot[pilot.size() / 2]), std::log(pilot.back())});
}

}  // namespace

std::vector<OutputPlan> run_pilot(const FittedModel& fitted, const Control& control) {
  std::vector<OutputPlan> plans(fitted.model.outputs.size());
  std::vector<std::size_t> all(plans.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::size_t> uneven;
  sample(fitted, all, kPilotSamples, control, [&](std::size_t output, const std::vector<double>& pilot) {
    choose_centrings(pilot, plans[output]);
    TallyPlan& plan = plans[output].tally;
    if (choose_bit_bins(pilot, plan.bit_bins)) {
      plan.likely_bins = {plan.bit_bins(pilot.front()), plan.bit_bins(pilot.back()) + 1};
    } else {
      uneven.push_back(output);
    }
  });
  sample(fitted, uneven, kLongPilotSamples, control, [&](std::size_t output, const std::vector<double>& pilot) {
    plans[output] = {.tally = {.edges = choose_edges(pilot)}};
    choose_centrings(pilot, plans[output]);
  });
  return plans;
}

}  // namespace giveortake

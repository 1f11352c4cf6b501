// The catalogue's intervals against what really happened. `unit_tests '[backtest]'` prints the tables.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scenarios/layers/catalogue.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

struct Trial {
  std::string name;
  std::string lab;
  double peak;  // the same for chips of one family
  double truth;
  double ideal;  // hours at the peak rate
  double median;
  Ends interval;
};

std::vector<Trial> hidden_hours() {
  std::vector<Trial> trials;
  for (const CatalogueEntry& entry : search_catalogue()) {
    if (entry.developer.empty()) continue;
    const Result known = run_bundled(entry.name);
    const auto given = [&](const char* name) {
      return known.inputs.find(name) != nullptr ? known.inputs[name].median : kNaN;
    };
    if (!(given("gpu_hours") > 0 && given("tokens") > 0 && given("active_params") >= 1e9)) continue;
    const OutputResult hours = run_bundled(entry.name, {{"estimate"}}).outputs["gpu_hours"];
    trials.push_back({entry.name, entry.developer, given("peak"), given("gpu_hours"),
                      6 * given("active_params") * given("tokens") / (given("peak") * 3600e12),
                      hours.quantiles[0.5], hours.interval});
  }
  return trials;
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The hours that the other labs' runs predict, each lab counting once. They are those on the same family of chips
/// if at least two labs used it, and otherwise all.
double centre_without_own_lab(const Trial& left_out, const std::vector<Trial>& trials) {
  std::map<std::string, std::vector<double>> same_family;
  std::map<std::string, std::vector<double>> all;
  for (const Trial& other : trials) {
    if (other.lab == left_out.lab) continue;
    all[other.lab].push_back(std::log(other.truth / other.ideal));
    if (other.peak == left_out.peak) same_family[other.lab].push_back(all[other.lab].back());
  }
  std::vector<double> by_lab;
  for (const auto& [lab, slowdowns] : same_family.size() >= 2 ? same_family : all)
    by_lab.push_back(mean_of(slowdowns));
  return left_out.ideal * std::exp(mean_of(by_lab));
}

}  // namespace

TEST_CASE("Estimated hours hold the disclosed ones, with each lab left out of the fit", "[catalogue][backtest]") {
  const std::vector<Trial> trials = hidden_hours();
  REQUIRE(trials.size() >= 20);
  std::size_t held = 0;
  std::size_t held_as_shipped = 0;
  std::vector<double> widths;
  for (const Trial& trial : trials) {
    const Range interval{trial.interval.low, trial.interval.high};
    const double miss = trial.truth / centre_without_own_lab(trial, trials);
    held += interval.contains(miss * trial.median) ? 1 : 0;
    held_as_shipped += interval.contains(trial.truth) ? 1 : 0;
    widths.push_back(interval.high / interval.low);
    fmt::print("{:18} truth over centre: {:.2f} left out{}, {:.2f} as shipped{}\n", trial.name, miss,
               interval.contains(miss * trial.median) ? "" : " (miss)", trial.truth / trial.median,
               interval.contains(trial.truth) ? "" : " (miss)");
  }
  std::ranges::sort(widths);
  fmt::print("Of {} runs, {} held when left out and {} as shipped; median width {:.2f}\n", trials.size(), held,
             held_as_shipped, widths[widths.size() / 2]);
  CHECK(5 * held >= 4 * trials.size());
  CHECK(5 * held_as_shipped >= 4 * trials.size());
  CHECK(widths[widths.size() / 2] <= 3);
}

TEST_CASE("Modelled energy holds the measured runs", "[catalogue][backtest]") {
  std::vector<std::string> misses;
  const auto judge = [&](const std::string& name, double truth, const OutputResult& modelled) {
    fmt::print("{:18} measured {:.0f} MWh, modelled {:.0f} to {:.0f}\n", name, truth, modelled.interval.low,
               modelled.interval.high);
    if (!Range{modelled.interval.low, modelled.interval.high}.contains(truth)) misses.push_back(name);
  };
  // Chips with their hosts: the measured power is hidden, and the hours and PUE kept.
  const Scratch scratch;
  const Changes unmeasured{
      {scratch.write("modelled.toml", "[outputs]\nsystem_power = 'gpu_power * utilization * server_overhead'")}};
  for (const char* name : {"gpt-3", "t5-11b", "meena", "switch-transformer", "palm"}) {
    judge(name, run_bundled(name).outputs["energy"].mean, run_bundled(name, unmeasured).outputs["energy"]);
  }
  // GPUs alone; for OLMo 2 the hours are estimated too.
  for (const char* name : {"olmo-3-7b", "olmo-3-32b"}) {
    const OutputResult energy = run_bundled(name).outputs["gpu_energy"];
    judge(name, energy.headline->value, energy);
  }
  for (const char* name : {"olmo-2-7b", "olmo-2-13b"}) {
    judge(name, run_bundled(name).inputs["gpu_energy"].median,
          run_bundled(name, {{"estimate", "boundary/gpu-energy"}}).outputs["gpu_energy"]);
  }
  CAPTURE(misses);
  CHECK(misses.empty());
}

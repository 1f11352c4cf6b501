#include "scenarios/layers/catalogue.hpp"

#include <cmath>
#include <set>

#include "base/text.hpp"
#include "host/views/text/render.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

/// What it takes to run an entry that is not a published run: something to lay it on, and what it leaves open.
Result run_on_something(const std::string& name) {
  if (name == "architecture/dense" || name == "architecture/moe" || name == "base/transformer") {
    return run_bundled(name,
                       {{name == "architecture/moe" ? "architecture/deepseek-v3" : "architecture/qwen2.5-72b"}});
  }
  const std::map<std::string, std::string> open{{"measured", "it_energy=1M"},
                                                {"fine-tune", "base_gpu_hours=1M"},
                                                {"boundary/system-power", "system_power=1000"},
                                                {"boundary/metered-gpus", "gpu_energy=1000"}};
  if (name == "what-if/reinforcement-learning") return run_bundled("kimi-k2", {{name}});
  if (name == "boundary/partly-metered")
    return run_bundled("deepseek-v3", {{name}, {"it_energy=1M", "unmetered_hours=1k"}});
  Changes changes{{name}};
  if (open.contains(name)) changes.set = {open.at(name)};
  return run_bundled("deepseek-v3", changes);
}

double median(const Result& result, const std::string& output) { return result.outputs[output].quantiles[0.5]; }
double width(const Ends& interval) { return interval.high / interval.low; }
std::string screen(const Result& result) {
  return replaced(replaced(render_result(result), "\n  ", "\n"), "\n", " ");
}

}  // namespace

TEST_CASE("Every bundled scenario runs, and meets its headline where the lab's arithmetic is known",
          "[catalogue]") {
  // Measurements, or counts by a convention that was not stated. docs/models/ gives the differences.
  const std::set<std::string> unknown_arithmetic{"olmo-3-7b gpu_energy",
                                                 "olmo-3-32b gpu_energy",
                                                 "llama-3-reliability interruptions",
                                                 "llama-3-reliability effective_time",
                                                 "architecture/qwen2.5-72b flops_per_token",
                                                 "architecture/llama-3.1-405b flops_per_token"};
  // Their authors gave no prices or hours to go with the figures.
  const std::set<std::string> no_arithmetic{"gemini-1.0-ultra", "gpt-4",      "grok-4",
                                            "kimi-k2-thinking", "minimax-m1", "yi-lightning"};
  int runs = 0;
  int headlines = 0;
  for (const CatalogueEntry& entry : search_catalogue()) {
    CAPTURE(entry.name);
    const bool stands_alone =
        !entry.developer.empty() || (entry.name.starts_with("architecture/") && !entry.values.empty());
    const Result result = stands_alone ? run_bundled(entry.name) : run_on_something(entry.name);
    runs += entry.developer.empty() ? 0 : 1;
    for (const auto& [name, output] : result.outputs) {
      CAPTURE(name);
      CHECK(output.invalid == 0);
      CHECK(output.min >= 0);
      if (!stands_alone || !output.headline) continue;
      CHECK(!output.headline->by.empty());
      if (unknown_arithmetic.contains(entry.name + " " + name)) continue;
      if (no_arithmetic.contains(entry.name)) {
        CHECK(Range{output.interval.low, output.interval.high}.contains(output.headline->value));
        continue;
      }
      CHECK_THAT(output.as_published, WithinRel(output.headline->value, 0.01));  // labs round hours and tonnes
      ++headlines;
    }
    for (const std::string& warning : result.warnings) CHECK_THAT(warning, !mentions("on a bound"));
  }
  CHECK(runs >= 25);
  CHECK(headlines >= 25);
}

TEST_CASE("Every bundled value has a source or a reason, and every range a date", "[catalogue]") {
  for (const CatalogueEntry& entry : search_catalogue()) {
    for (const CatalogueValue& value : entry.values) {
      CAPTURE(entry.name, value.input);
      CHECK(!value.basis.empty());
      CHECK(!(value.basis == "assumed" ? value.about : value.source).empty());
      CHECK((Value(value.value).is_constant() || !value.date.empty()));
    }
  }
}

TEST_CASE("Each alias finds its own entry, and each chip replaces all of another", "[catalogue]") {
  for (const CatalogueEntry& entry : search_catalogue()) {
    CAPTURE(entry.name);
    for (const std::string& alias : entry.aliases) CHECK(find_bundled(alias)->name == entry.name);
    if (!entry.name.starts_with("gpu/")) continue;
    CHECK(resolve(Resolver().scenario("gpu/h100@2023"), {{entry.name}}).changed.size() == 7);
  }
}

TEST_CASE("The architectures give the published parameters, FLOPs and caches", "[catalogue]") {
  // Parameters as the labs give them; FLOPs worked by hand from their configurations.
  const auto [name, parameters, flops, cache] =
      GENERATE(table<std::string, double, double, double>({{"deepseek-v3", 671e9, 250.45, 70.272},
                                                           {"llama-3.1-405b", 405.85e9, 2473.22, 516.096},
                                                           {"qwen2.5-72b", 72.7e9, 444.86, 327.68}}));
  const Result result = run_bundled("architecture/" + name);
  CHECK_THAT(median(result, "total_params"), WithinRel(parameters, 1e-3));
  CHECK_THAT(median(result, "flops_per_token"), WithinAbs(flops, 0.005));
  CHECK_THAT(median(result, "kv_cache_per_token"), WithinRel(cache, 1e-14));

  for (const auto& [first, second] : std::map<std::string, std::string>{{"estimate", "architecture/" + name},
                                                                        {"architecture/" + name, "estimate"}}) {
    CHECK_THAT(median(run_bundled(first, {{second, "gpu/h100"}, {"tokens=1T"}}), "flops"),
               WithinRel(flops * 1e21, 1e-4));
  }
}

TEST_CASE("An estimate is FLOPs over the rate achieved, and names what it lacks", "[catalogue]") {
  const Result result =
      run_bundled("estimate", {{"gpu/h100"}, {"active_params=70B", "tokens=15T", "mfu=0.4", "goodput=0.9"}});
  CHECK_THAT(median(result, "gpu_hours"), WithinRel(6 * 70e9 * 15e12 / (989e12 * 0.36 * 3600), 1e-12));
  CHECK_THAT(
      median(run_bundled("estimate", {{"gpu/a100"}, {"flops=312e12 * 3600", "mfu=0.5", "goodput=1"}}), "gpu_hours"),
      WithinRel(2.0, 1e-12));
  CHECK_THAT(refusal([] { run_bundled("estimate"); }),
             mentions("--with gpu/h100 --set active_params=70B --set tokens=15T"));
}

TEST_CASE("Metered energy needs no hours", "[catalogue]") {
  const Result result = run_bundled("measured", {{}, {"it_energy=1 MWh", "pue=1.5", "intensity=445"}});
  CHECK_THAT(median(result, "emissions"), WithinRel(0.6675, 1e-12));
  CHECK(result.outputs.find("cost") == nullptr);
}

TEST_CASE("Reliability holds Llama 3's record, and inverts a target", "[catalogue]") {
  const Result result = run_bundled("llama-3-reliability");
  for (const auto& [name, reported] :
       std::map<std::string, double>{{"interruptions", 419}, {"effective_time", 90}}) {
    CHECK(result.outputs[name].interval.low < reported);
    CHECK(result.outputs[name].interval.high > reported);
  }
  // Daly's interval for 3.09 h between failures and a 60 s checkpoint is 18.6 minutes.
  Changes changes{{}, {"failure_rate=1000 * 419 / (54 * 2048)", "checkpoint_time=60"}};
  const Result pinned = run_bundled("llama-3-reliability", changes);
  CHECK_THAT(median(pinned, "checkpoint_interval"), WithinAbs(18.6, 0.05));
  changes.set[1] = "checkpoint_time=" + std::to_string(median(pinned, "checkpoint_needed"));
  changes.set.emplace_back("restart_time=" + std::to_string(median(pinned, "restart_needed")));
  CHECK_THAT(median(run_bundled("llama-3-reliability", changes), "effective_time"), WithinAbs(95, 1e-3));
}

TEST_CASE("Ownership, footprint and inference agree with arithmetic by hand", "[catalogue]") {
  const Result result = run_bundled("training", {{"gpu/h100", "ownership", "footprint", "inference"},
                                                 {"gpu_hours=8766",
                                                  "gpus=10",
                                                  "utilization=1",
                                                  "server_overhead=1",
                                                  "pue=1.5",
                                                  "multiplier=2",
                                                  "price=3.6",
                                                  "lifetime=4",
                                                  "occupancy=0.5",
                                                  "server_price=30k",
                                                  "network_factor=1.2",
                                                  "electricity_price=0.1",
                                                  "staff_share=0.5",
                                                  "embodied_per_gpu=500",
                                                  "site_water=1",
                                                  "grid_water=2",
                                                  "active_params=10B",
                                                  "total_params=10B",
                                                  "weight_size=2",
                                                  "batch_size=100",
                                                  "context_length=1350",
                                                  "kv_cache_per_token=100",
                                                  "serving_efficiency=0.5",
                                                  "serving_load=0.5",
                                                  "peak=200",
                                                  "exchange_share=1.675%",
                                                  "serving_power=0.8",
                                                  "power_exponent=0",
                                                  "idle_power=0.25",
                                                  "intensity=500",
                                                  "prompt_tokens=600",
                                                  "reply_tokens=500"}});
  const double kilowatt_hours = 8766 * 0.7;
  // A step reads 33.5 GB, in 10 ms, for 100 tokens. So a token takes 0.1 ms to read, as long for its traffic of 335
  // MB, and as long for its 20 GFLOP: 1,200 s a million, after the two halvings. A prompt takes 0.6 s, and 0.24 s
  // to read.
  const double prompt_watt_hours = 0.84 / 3600 * 1050 * 0.8 * 0.625;
  const std::map<std::string, double> expected{{"capital", 360'000},
                                               {"owned_cost", 18'000 + 0.15 * kilowatt_hours},
                                               {"staff_cost", 36'000 + 0.3 * kilowatt_hours},
                                               {"embodied_emissions", 0.25},
                                               {"water", 4 * kilowatt_hours},
                                               {"cost_per_million_tokens", 1.2},
                                               {"energy_per_prompt", prompt_watt_hours},
                                               {"emissions_per_prompt", 0.5 * prompt_watt_hours},
                                               {"water_per_prompt", (1 / 1.5 + 2) * prompt_watt_hours},
                                               {"breakeven_tokens", 8766 * 3e6}};
  for (const auto& [name, value] : expected) {
    CAPTURE(name);
    CHECK_THAT(median(result, name), WithinRel(value, 1e-12));
  }
}

TEST_CASE("The usual mistakes with a headline are prevented or named", "[catalogue]") {
  const Result v3 = run_bundled("deepseek-v3");
  const Result llama = run_bundled("llama-3.1-405b");
  SECTION("blending scopes") {
    CHECK(v3.outputs["cost"].headline);
    CHECK(!v3.outputs["project_cost"].headline);
  }
  SECTION("changing the boundary") {
    CHECK(!llama.outputs["emissions"].headline);
    CHECK(screen(llama).find("GPUs alone at rated power") < screen(llama).find("adding servers"));
    CHECK_THAT(median(llama, "emissions") / median(llama, "rated_emissions"), WithinAbs(1.4, 0.05));
  }
  SECTION("calling it verified") { CHECK_THAT(screen(v3), mentions("taken on trust") && !mentions("verified")); }
  SECTION("a fine-tune as a whole model") {
    const Result r1 = run_bundled("deepseek-r1", {{}, {"price=2", "multiplier=1"}});
    for (const char* output : {"cost_with_base", "project_cost"})
      CHECK_THAT(median(r1, output), WithinRel(294e3 + 5.576e6, 1e-12));
    CHECK_THAT(screen(r1), mentions("leaves out the DeepSeek-V3 base"));
  }
  SECTION("rent as a bill, and a firm's spending as a model's cost") {
    CHECK_THAT(screen(v3),
               mentions("Cost, as rent") && mentions("buying the cluster") && mentions("the firm's other work"));
  }
  SECTION("a national average as a site") {
    const Result mean = run_bundled("llama-3.1-405b", {{"grid/us-average"}});
    CHECK(width(llama.inputs["intensity"].interval) > 2 * width(mean.inputs["intensity"].interval));
    CHECK_THAT(screen(mean), mentions("not one site"));
  }
  SECTION("counting inefficiency twice") {
    CHECK_THAT(refusal([] { run_bundled("deepseek-v3", {{}, {"mfu=0.4"}}); }), mentions("affects no output"));
    CHECK(run_bundled("deepseek-v3", {{"reliability"}}).outputs["cost"].mean == v3.outputs["cost"].mean);
  }
  SECTION("power without servers") {
    for (const char* input : {"utilization", "server_overhead"})
      CHECK(v3.outputs["energy"].tornado[input].low < v3.outputs["energy"].at_medians);
  }
  SECTION("overhead twice") {
    CHECK(llama.inputs["pue"].published * llama.inputs["intensity"].published == 414);
    CHECK(llama.inputs["intensity"].median < 414 / 1.1);
  }
  SECTION("market-based emissions inside the range") {
    CHECK(llama.outputs["market_emissions"].max == 0);
    CHECK(llama.outputs["emissions"].min > 0);
    CHECK(!run_bundled("palm").outputs["emissions"].headline);
  }
  SECTION("total parameters for a mixture of experts") {
    const Result estimated = run_bundled("deepseek-v3", {{"estimate"}});
    CHECK_THAT(median(estimated, "flops"), WithinRel(6 * 37e9 * 14.8e12, 1e-12));
    CHECK_THAT(screen(estimated), mentions("not the total"));
  }
  SECTION("$50M for BF16") {
    const Result bf16 = run_bundled("deepseek-v3", {{"what-if/bf16"}});
    CHECK(bf16.outputs["bf16_cost"].as_published == 11'152'000);
    CHECK(bf16.outputs["bf16_cost"].quantiles[0.999] < 50e6);
  }
  SECTION("false precision") { CHECK_THAT(screen(v3), mentions(" $6.6M ") && mentions("Monte Carlo error")); }
}

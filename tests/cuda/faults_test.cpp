// What only the harness can stage: several GPUs, absent ones and failing ones.

#include <driver_types.h>

#include "base/records/json.hpp"
#include "base/text.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "tests/harness/machine.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;
using harness::machine;

namespace {

constexpr const char* kScenario = "[inputs]\nx = '1 to 4'\nn = 'poisson(2)'\n[outputs]\ny = 'x * n'\n";

struct RestoresMachine {
  ~RestoresMachine() { machine() = {}; }
};

/// With an engine of its own, so that nothing stays on a device.
Result run_afresh(const Flags& flags, const std::string& toml = kScenario) {
  Engine engine;
  return run(prepare(request_for(toml, flags)), engine);
}

/// As if it were one of very many such runs, so that `auto` wants a GPU.
Result run_as_if_long(Engine& engine, const Flags& flags) {
  Prepared prepared = prepare(request_for(kScenario, flags));
  prepared.options.work_factor = 1e9;
  return run(prepared, engine);
}

const Flags kAutomatic{{"device", "auto"}, {"samples", "100"}, {"sensitivity", "none"}, {"threads", "1"}};

/// The first is the fastest, and all beat the CPU.
void speed_up_devices() {
  int kilohertz = 2'000'000'000;
  for (harness::Device& device : machine().devices) device.kilohertz = kilohertz /= 3;
}

}  // namespace

TEST_CASE("Several GPUs give the figures of one", "[cuda]") {
  Result one = run_afresh({{"device", "cuda:1"}, {"samples", "300001"}, {"sensitivity_samples", "1000"}});
  const Result all = run_afresh({{"device", "cuda:0,1,2"}, {"samples", "300001"}, {"sensitivity_samples", "1000"}});
  CHECK(all.device == "cuda:0,1,2");
  one.device = all.device;
  one.processor = all.processor;
  CHECK(to_json(one) == to_json(all));
}

TEST_CASE_METHOD(RestoresMachine, "A failure at any call is reported, and leaks nothing", "[cuda]") {
  const bool lost = GENERATE(false, true);
  const Flags flags{
      {"device", "cuda:0"}, {"samples", "100"}, {"sensitivity", "none"}, {"draw_on", GENERATE("device", "host")}};
  const std::size_t before = harness::live_allocations();
  const double mean = run_afresh(flags).outputs["y"].mean;
  long failures = 0;
  for (;; ++failures) {
    machine() = {};
    long& countdown = lost ? machine().failing_call : machine().failing_allocation;
    countdown = failures;
    CAPTURE(lost, failures);
    try {
      const Result result = run_afresh(flags);
      CHECK(result.outputs["y"].mean == mean);
      REQUIRE(countdown >= 0);  // so no failure was swallowed
      break;
    } catch (const std::runtime_error& error) {
      CHECK_THAT(error.what(), mentions("--device cpu") && mentions(lost ? "launch failure" : "out of memory"));
    }
    REQUIRE(harness::live_allocations() == before);
  }
  CHECK(failures > 8);
}

TEST_CASE_METHOD(RestoresMachine, "Asking for a GPU that cannot be used says why", "[cuda]") {
  const auto on = [](const char* device) { return run_afresh({{"device", device}, {"samples", "100"}}); };
  CHECK_THAT(refusal([&] { on("cuda:7"); }), mentions("there is no GPU 7"));
  machine().devices[1].prohibited = true;
  CHECK_THROWS_WITH(on("cuda:1"), mentions("prohibited"));
  machine().devices[2].major = 6;
  CHECK_THROWS_WITH(on("cuda:2"), mentions("compute capability 7.5"));
  machine().devices.clear();
  CHECK_THROWS_WITH(on("cuda"), mentions("sees no GPU"));
  machine().driver_version = 11000;
  CHECK_THROWS_WITH(on("cuda"), mentions("update the driver"));
  machine().driver_version = 0;
  CHECK_THROWS_WITH(on("cuda"), mentions("no NVIDIA driver is installed"));
}

TEST_CASE_METHOD(RestoresMachine, "The automatic choice takes the processor that will finish first", "[cuda]") {
  const Options automatic{.threads = 1};
  const SampleCost cost{.cpu_nanoseconds = 20, .double_operations = 70, .instructions = 700};
  Engine engine;
  machine().surveys = 0;
  CHECK(engine.choose(automatic, cost, 4e6).backend.name() == "cpu");
  CHECK(machine().surveys == 0);
  machine().devices[0].multiprocessors = 132;
  CHECK(engine.choose(automatic, cost, 1e10).backend.name() == "cuda:0");
  machine().devices[0].prohibited = true;  // the others are slower than one core
  CHECK(engine.choose(automatic, cost, 1e10).backend.name() == "cpu");
  machine().driver_version = 0;
  CHECK(engine.choose(automatic, cost, 1e10).backend.name() == "cpu");
}

TEST_CASE_METHOD(RestoresMachine, "The automatic choice passes over a GPU that will not start, and says why",
                 "[cuda]") {
  speed_up_devices();
  machine().devices[0].starting_error = cudaErrorDevicesUnavailable;
  Engine engine;
  const Result next = run_as_if_long(engine, kAutomatic);
  CHECK(next.device == "cuda:1");
  CHECK_THAT(listed(next.warnings), mentions("this ran on cuda:1, since cuda:0") && mentions("to itself"));
  CHECK(run_afresh({{"device", "cuda"}, {"samples", "100"}}).device == "cuda:1");

  machine().devices[1].memory = 1 << 20;
  machine().devices[2].loading_error = cudaErrorUnsupportedPtxVersion;
  const Result last = run_as_if_long(engine, kAutomatic);
  CHECK(last.device == "cpu");
  CHECK_THAT(listed(last.warnings),
             mentions("this ran on the CPU") && mentions("out of memory") && mentions("update the driver"));
  CHECK_THAT(last.outputs["y"].mean, WithinRel(next.outputs["y"].mean, 1e-12));
  CHECK_THROWS_WITH(run_afresh({{"device", "cuda"}}), mentions("no GPU can be used") && mentions("to itself"));
}

TEST_CASE_METHOD(RestoresMachine, "The automatic choice survives a failure at any call", "[cuda]") {
  const bool lost = GENERATE(false, true);
  const double mean = run_afresh({{"samples", "100"}, {"sensitivity", "none"}}).outputs["y"].mean;
  long failures = 0;
  for (;; ++failures) {
    machine() = {};
    machine().devices.resize(1);
    speed_up_devices();
    long& countdown = lost ? machine().failing_call : machine().failing_allocation;
    countdown = failures;
    CAPTURE(lost, failures);
    Engine engine;
    const Result result = run_as_if_long(engine, kAutomatic);
    CHECK_THAT(result.outputs["y"].mean, WithinRel(mean, 1e-12));
    CHECK(result.device == (countdown >= 0 ? "cuda:0" : "cpu"));
    if (countdown >= 0) break;
  }
  CHECK(failures > 8);
}

TEST_CASE_METHOD(RestoresMachine, "A driver that refuses the kernels gets advice of its own", "[cuda]") {
  const Flags flags{{"device", "cuda:0"}, {"samples", "100"}};
  machine().devices[0].loading_error = cudaErrorNoKernelImageForDevice;
  CHECK_THROWS_WITH(run_afresh(flags), mentions("no code for it") && mentions("make clean all"));
  machine().devices[0].loading_error = cudaErrorUnsupportedPtxVersion;
  CHECK_THROWS_WITH(run_afresh(flags), mentions("too old to compile") && mentions("update the driver"));
}

TEST_CASE_METHOD(RestoresMachine, "Peak rates follow each generation's lanes", "[cuda]") {
  // NVIDIA's data sheets, from memory: TFLOPS in single, at the boost clock. A multiply-add is two operations.
  const auto [major, minor, multiprocessors, megahertz, teraflops] =
      GENERATE(table<int, int, int, int, double>({{7, 0, 80, 1530, 15.7},
                                                  {7, 5, 40, 1590, 8.1},
                                                  {8, 0, 108, 1410, 19.5},
                                                  {8, 9, 128, 2520, 82.6},
                                                  {9, 0, 132, 1980, 67}}));
  machine().devices = {{"card", major, minor, multiprocessors, 0, 0, 2, 1000 * megahertz}};
  CHECK_THAT(2 * survey_gpus().gpus[0].floats_per_second, WithinRel(teraflops * 1e12, 0.01));
}

TEST_CASE("Keeping more samples sets up no more workers", "[cuda]") {
  std::string toml = "[inputs]\nx = 'uniform(0, 1)'\n[outputs]\n";
  for (int i = 0; i < 16; ++i) toml += "y" + std::to_string(i) + " = 'x + " + std::to_string(i) + "'\n";
  const auto allocations_keeping = [&](const char* count) {
    constexpr long kNever = 1'000'000;
    machine().failing_allocation = kNever;
    run_toml(toml, {{"device", "cuda:0"}, {"samples", "50k"}, {"sensitivity", "none"}, {"keep", count}});
    return kNever - std::exchange(machine().failing_allocation, -1);
  };
  // A worker takes seven or so. Only the buffers for sums may grow.
  const long for_one_chunk = allocations_keeping("100");
  CHECK(allocations_keeping("50k") <= for_one_chunk + 4);
}

TEST_CASE_METHOD(RestoresMachine, "A long run on a card with slow doubles says what single would gain", "[cuda]") {
  const auto advice = [](const std::string& toml, Flags flags) {
    flags.insert({{"samples", "1000"}, {"sensitivity", "none"}});
    return listed(run_afresh(flags, toml).warnings);
  };
  const std::string safe = "[inputs]\nx = '1 to 4'\nz = '2 to 3'\n[outputs]\ny = 'x * z'\n";
  CHECK_THAT(advice(safe, {{"device", "cuda:1"}}), !mentions("single"));  // a short run
  for (harness::Device& device : machine().devices) device.kilohertz = 1;
  machine().devices[1].float_to_double_ratio = 64;
  CHECK_THAT(advice(safe, {{"device", "cuda:1"}}), mentions("--precision single") && mentions("times as fast"));
  CHECK_THAT(advice(safe, {{"device", "cuda:0"}}), !mentions("single"));  // fast doubles
  CHECK_THAT(advice(safe, {{"device", "cuda:1"}, {"precision", "double"}}), !mentions("single"));
  CHECK_THAT(advice(safe + "huge = 'y * 1e60'\n", {{"device", "cuda:1"}}), !mentions("single"));
}

// What only the harness can stage: several GPUs, absent ones and failing ones.

#include "host/results/json.hpp"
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
Result run_afresh(const Flags& flags) {
  Engine engine;
  return run(prepare(request_for(kScenario, flags)), engine);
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
  const SampleCost cost{.cpu_nanoseconds = 20, .double_operations = 70};
  Engine engine;
  machine().surveys = 0;
  CHECK(engine.choose(automatic, cost, 4e6).name() == "cpu");
  CHECK(machine().surveys == 0);
  machine().devices[0].multiprocessors = 132;
  CHECK(engine.choose(automatic, cost, 1e10).name() == "cuda:0");
  machine().devices[0].prohibited = true;  // the others are slower than one core
  CHECK(engine.choose(automatic, cost, 1e10).name() == "cpu");
  machine().driver_version = 0;
  CHECK(engine.choose(automatic, cost, 1e10).name() == "cpu");
}

// What a large card would not do in a short test: few blocks, so that each runs many chunks in one launch.

#include <algorithm>

#include "kernels/cuda/cuda_backend.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

/// Says so if there are none.
std::vector<Gpu> gpus_under_test() {
  std::vector<Gpu> gpus = survey_gpus().gpus;
  std::erase_if(gpus, [](const Gpu& gpu) {
    return std::ranges::count(devices_under_test(), "cuda:" + std::to_string(gpu.index)) == 0;
  });
  if (gpus.empty()) WARN("Skipped, as no GPU is under test");
  return gpus;
}

/// Launches grow as fast as they may, whatever the clock says: 1, 1, 16 and then 16 waves.
std::unique_ptr<Backend> with_blocks(const Gpu& gpu, std::uint64_t blocks) {
  return make_cuda_backend({gpu}, {.seconds = kInfinity, .most_blocks = blocks});
}

/// A uniform from 1 to 2, tallied three ways: all in one bin read off its bits, all in one with edges, and finely.
Program crowded_bins() {
  ProgramBuilder builder;
  const NodeId y = builder.graph().apply(Op::kAdd, builder.uniform({1}), builder.graph().constant(1));
  const auto one = static_cast<std::int64_t>(to_bits(1.0));
  builder.tally(y, {.bit_bins = {-1023, static_cast<std::int64_t>(to_bits(1020.0)), 42}, .likely_bins = {0, 20}});
  builder.tally(y, {.edges = {3}});
  builder.tally(y, {.bit_bins = {0, one, 41}, .likely_bins = {100, 2000}});
  return builder.build();
}

}  // namespace

TEST_CASE("A block that runs many chunks empties its counters before they overflow", "[kernels][launches]") {
  const Program program = crowded_bins();
  // With two replicates, a launch crosses from one to the other.
  const std::uint32_t replicates = GENERATE(1, 2);
  const Job job{&program, Layout::whole(20 * kChunkSamples + 9, replicates), 11};
  const Tally expected = backend_named("cpu").run(job);
  for (const Gpu& gpu : gpus_under_test()) {
    CAPTURE(gpu.name, replicates);
    const Tally found = with_blocks(gpu, 1)->run(job);
    for (std::uint32_t r = 0; r < replicates; ++r) {
      CHECK(found.replicates[r].counts[program.tallies[1].place.first_count] == job.layout.samples_of(r));
      CHECK(found.replicates[r].counts == expected.replicates[r].counts);
    }
    CHECK(found.extremes == expected.extremes);
    CHECK(found == with_blocks(gpu, 3)->run(job));
  }
}

TEST_CASE("A run that needs little shared memory does not disturb one that needs much", "[kernels][launches]") {
  ProgramBuilder builder;
  const NodeId u = builder.uniform({1});
  for (int i = 0; i < 5; ++i) builder.moments(builder.graph().times(u, i + 1));
  const Program large = builder.build();
  ProgramBuilder other;
  other.moments(other.uniform({1}));
  const Program small = other.build();

  const Job job{&large, Layout::whole(3 * kChunkSamples)};
  for (const Gpu& gpu : gpus_under_test()) {
    CAPTURE(gpu.name);
    const auto between_launches = [&](double) { with_blocks(gpu, 1)->run({&small, Layout::whole(1)}); };
    CHECK(with_blocks(gpu, 1)->run(job, {nullptr, between_launches}) == with_blocks(gpu, 1)->run(job));
  }
}

// One suite for every back end and SIMD target, against the scalar evaluator.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "kernels/limits.hpp"
#include "kernels/sobol_points.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

/// Runs the job, and returns its stored columns as the back end lays them out.
std::vector<double> stored_by(Backend& backend, Job job) {
  std::vector<double> stored(column_offset(job.layout.chunks(), job.program->stored_columns, 0));
  job.stored = stored.data();
  backend.run(job);
  return stored;
}

bool agree(double found, double expected, double tolerance) {
  if (!std::isfinite(expected)) return std::isnan(expected) ? std::isnan(found) : found == expected;
  return std::abs(found - expected) <= tolerance * std::abs(expected);
}

NodeId draw(ProgramBuilder& builder, const std::string& name, const std::string& text) {
  std::vector<std::string> warnings;
  const Distribution distribution = Value(text).distribution(Unit(), {}, {}, warnings);
  const std::uint32_t curve = builder.add_curve(CurveCache().quantile_curve(distribution));
  const auto dimension = static_cast<std::uint32_t>(builder.tables().streams.size());
  return builder.graph().curve(curve, builder.uniform({stream_id(name), dimension}));
}

/// A smooth output, one with atoms, and one that is often undefined.
struct Tallied {
  Tallied() {
    const NodeId x = draw(builder, "x", "normal(1, 1)");
    nodes = {builder.graph().apply(Op::kExp, x), builder.graph().apply(Op::kFloor, x),
             builder.graph().apply(Op::kSqrt, x)};
    builder.tally(nodes[0], {{2, 0.25}, {0, static_cast<std::int64_t>(to_bits(0x1p-4)), 44}});
    builder.tally(nodes[1], {.edges = {-0.5, 0.5, 1.5}});
    builder.tally(nodes[2], {.edges = {1}});
    builder.moments(x);
    builder.products(x, nodes[0]);
    nodes.push_back(x);
    program = builder.build();
  }
  ProgramBuilder builder;
  std::vector<NodeId> nodes;
  Program program;
};

}  // namespace

TEST_CASE("Every operation agrees with the scalar evaluator, at the edges too", "[kernels]") {
  const std::string device = GENERATE(from_range(devices_under_test()));
  const bool repeated = GENERATE(false, true);  // loaded values count as atoms, and take the exact path
  const std::vector<double> edges{0,      -0.0, 1,    -1,    0.5,  -2.5,   3,    1000, 1e-310,    1e-300,     1e300,
                                  -1e300, 709,  1500, -1500, 1e10, 0x1p53, -0.3, 7.25, kInfinity, -kInfinity, kNaN};
  const std::size_t size = edges.size();
  ProgramBuilder builder;
  Graph& graph = builder.graph();
  NodeId a = builder.load(0);
  const NodeId b = builder.load(1);
  if (!repeated) a = graph.apply(Op::kAdd, a, graph.times(builder.uniform({1}), 0));
  std::vector<Op> operations;
  for (auto op = static_cast<int>(Op::kNegate); op <= static_cast<int>(Op::kIf); ++op) {
    builder.store(graph.apply(operations.emplace_back(static_cast<Op>(op)), a, b, graph.constant(42)));
  }
  const Program program = builder.build();
  const auto feed = [&](Span, double* columns) {
    for (std::size_t i = 0; i < kChunkSamples; ++i) {
      columns[i] = edges[i % size];
      columns[kChunkSamples + i] = edges[i / size % size];
    }
  };
  const std::vector<double> stored =
      stored_by(backend_named(device), {&program, Layout::whole(size * size), 1, {}, feed});
  for (std::size_t column = 0; column < operations.size(); ++column) {
    for (std::size_t i = 0; i < size * size; ++i) {
      const double x = repeated ? edges[i % size] : edges[i % size] + 0.0;
      const double found = stored[column_offset(0, 0, column) + i];
      const double expected = apply(operations[column], x, edges[i / size], 42);
      if (agree(found, expected, 1e-13)) continue;
      FAIL_CHECK(device << ": operation " << static_cast<int>(operations[column]) << " of " << x << " and "
                        << edges[i / size] << " gave " << found << ", not " << expected);
    }
  }
  CHECK(operations.size() == 23);
}

TEST_CASE("Draws agree with the scalar evaluator, for both samplers and past sample 2^32", "[kernels]") {
  const std::string device = GENERATE(from_range(devices_under_test()));
  const bool sobol = GENERATE(false, true);
  ProgramBuilder builder;
  std::vector<NodeId> nodes{builder.uniform({stream_id("u")})};
  for (const char* text : {"uniform(2, 5)", "triangular(1, 2, 5)", "gamma(shape=0.5, scale=2)", "poisson(4)",
                           "mixture([uniform(1, 2), 3, 5 to 6], [1, 1, 1])"}) {
    nodes.push_back(draw(builder, text, text));
  }
  nodes.push_back(
      builder.graph().curve(builder.add_curve(CurveCache().normal_cdf()), draw(builder, "z", "uniform(-9, 9)")));
  for (const NodeId node : nodes) builder.store(node);
  const Program program = builder.build();

  constexpr std::uint64_t kFar = std::uint64_t{1} << 32;
  const std::vector<SobolCoordinate> points =
      sobol ? scramble(program.streams, 7, 1, 2 * kFar) : std::vector<SobolCoordinate>();
  std::set<double> uniforms;
  for (const std::uint64_t round : {std::uint64_t{0}, kFar / kChunkSamples - 1, kFar / kChunkSamples}) {
    const Job job{&program, {2 * kFar, 1, {round, round + 1}}, 0xFEDCBA9876543210, points};
    const std::vector<double> stored = stored_by(backend_named(device), job);
    uniforms.insert(stored.begin(), stored.begin() + kChunkSamples);
    for (std::size_t i = 0; i < kChunkSamples; i += 29) {
      const std::vector<double> expected = replay(builder.graph(), job, round * kChunkSamples + i);
      CAPTURE(device, sobol, round, i);
      REQUIRE(stored[i] == expected[nodes[0]]);
      for (std::size_t column = 1; column < nodes.size(); ++column) {
        REQUIRE_THAT(stored[column_offset(0, 0, column) + i], WithinRel(expected[nodes[column]], 1e-13));
      }
    }
  }
  CHECK(uniforms.size() == 3 * kChunkSamples);
}

TEST_CASE("Counts, extremes and sums are those of the samples, whatever their number", "[kernels]") {
  const std::string device = GENERATE(from_range(devices_under_test()));
  const std::uint64_t samples = GENERATE(1, 255, 2 * kChunkSamples + 77);
  CAPTURE(device, samples);
  const Tallied model;
  const Job job{&model.program, Layout::whole(samples), 3};
  Tally expected(model.program, 1);
  std::vector<double> sums(model.program.sums);
  for (std::uint64_t i = 0; i < samples; ++i) {
    const std::vector<double> values = replay(model.builder.graph(), job, i);
    for (std::size_t t = 0; t < 3; ++t) {
      const auto& [plan, target] = model.program.tallies[t];
      const double y = values[model.nodes[t]];
      const std::size_t searched = std::ranges::upper_bound(plan.edges, y) - plan.edges.begin();
      ++expected.replicates[0]
            .counts[target.first_count + (std::isnan(y) ? target.bins : (t == 0 ? plan.bit_bins(y) : searched))];
      if (std::isnan(y)) {
        expected.extremes.first_invalid[t] =
            std::min(expected.extremes.first_invalid[t], static_cast<std::int64_t>(i));
        continue;
      }
      sums[2 * t] += plan.centring(y);
      sums[2 * t + 1] += plan.centring(y) * plan.centring(y);
      std::int64_t& highest = expected.extremes.highest[target.first_extreme];
      highest = std::max(highest, to_ordinal(y));
    }
    const double x = values[model.nodes[3]];
    sums[6] += x;
    sums[7] += x * x;
    sums[8] += x * values[model.nodes[0]];
  }
  const Tally tally = backend_named(device).run(job);
  CHECK(tally.replicates[0].counts == expected.replicates[0].counts);
  CHECK(tally.extremes.first_invalid == expected.extremes.first_invalid);
  CHECK_THAT(from_ordinal(tally.extremes.highest[0]), WithinRel(from_ordinal(expected.extremes.highest[0]), 1e-13));
  const std::vector<double> totals = tally.replicates[0].sums.total(sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) CHECK_THAT(totals[i], WithinRel(sums[i], 1e-11));
}

TEST_CASE("One bin can take every sample of a long run", "[kernels][long]") {
  constexpr std::uint64_t kSamples = 3'000'000;
  ProgramBuilder builder;
  builder.tally(builder.uniform({1}), {.edges = {2}});
  const Program program = builder.build();
  for (const std::string& device : devices_under_test()) {
    CAPTURE(device);
    CHECK(backend_named(device).run({&program, Layout::whole(kSamples)}).replicates[0].counts ==
          std::vector<std::uint64_t>{kSamples, 0, 0});
  }
}

TEST_CASE("Any split of a run merges into exactly the whole", "[kernels]") {
  const std::string device = GENERATE(from_range(devices_under_test()));
  CAPTURE(device);
  Backend& backend = backend_named(device);
  const Tallied model;
  const Job job{&model.program, Layout::whole(14 * kChunkSamples + 5, 3), 3};
  const Tally whole = backend.run(job);
  for (const std::uint64_t cut : {1, 6, 11}) {
    Tally merged = backend.run_chunks(job, {cut, cut + 3}, {});
    merged.merge(backend.run_chunks(job, {cut + 3, job.layout.chunks()}, {}));
    merged.merge(backend.run_chunks(job, {0, cut}, {}));
    CHECK(merged == whole);
  }
}

TEST_CASE("A run reports its progress, and stops when asked", "[kernels]") {
  const std::string device = GENERATE(from_range(devices_under_test()));
  CAPTURE(device);
  const Tallied model;
  std::vector<double> shares;
  backend_named(device).run({&model.program, Layout::whole(50'000)},
                            {nullptr, [&](double share) { shares.push_back(share); }});
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == 1);

  std::atomic<bool> cancel = false;
  CHECK_THROWS_AS(backend_named(device).run({&model.program, Layout::whole(limits::kSamples)},
                                            {&cancel, [&](double) { cancel = true; }}),
                  Cancelled);
}

TEST_CASE("A tape may use every slot, and no more", "[kernels]") {
  // Each value is used twice, far apart, so all are live at once.
  const auto holding = [](std::size_t count) {
    ProgramBuilder builder;
    const NodeId one = builder.graph().apply(Op::kCeil, builder.uniform({1}));
    std::vector<NodeId> values;
    for (std::size_t i = 1; i <= count; ++i)
      values.push_back(builder.graph().apply(Op::kAdd, one, builder.graph().constant(static_cast<double>(i))));
    NodeId total = one;
    for (int pass = 0; pass < 2; ++pass) {
      for (const NodeId value : values) total = builder.graph().apply(Op::kAdd, total, value);
    }
    builder.moments(total);
    return builder.build();
  };
  const std::size_t count = limits::kSlots - 1;
  CHECK_THAT(refusal([&] { holding(count + 1); }), mentions("intermediate values"));
  const Program program = holding(count);
  REQUIRE(program.slots == limits::kSlots);
  for (const std::string& device : devices_under_test()) {
    CAPTURE(device);
    const Tally tally = backend_named(device).run({&program, Layout::whole(3)});
    CHECK(tally.replicates[0].sums.total(2)[0] == static_cast<double>(3 * (1 + count * (count + 3))));
  }
}

// One suite for every back end and SIMD target, against the scalar evaluator.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "distributions/float_curves.hpp"
#include "kernels/limits.hpp"
#include "kernels/sobol_points.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

/// Runs the job, and returns its stored columns as the back end lays them out.
std::vector<double> stored_by(Backend& backend, Job job, Tally* tally = nullptr) {
  std::vector<double> stored(column_offset(job.layout.chunks(), job.program->stored_columns, 0));
  job.drain = [&](Span chunks, const double* columns) {
    const std::size_t count = job.program->stored_columns;
    for (std::size_t column = 0; column < count; ++column) {
      for (std::uint64_t i = 0; i < chunks.size(); ++i) {
        std::copy_n(columns + column_offset(i, count, column), job.layout.chunk(chunks.begin + i).samples,
                    stored.data() + column_offset(chunks.begin + i, count, column));
      }
    }
  };
  const Tally found = backend.run(job);
  if (tally != nullptr) *tally = found;
  return stored;
}

bool agree(double found, double expected, double allowed) {
  if (!std::isfinite(expected)) return std::isnan(expected) ? std::isnan(found) : found == expected;
  return std::abs(found - expected) <= allowed;
}

/// Some targets do not fuse a multiplication with an addition, which moves a curve's last place or two.
double last_places(Precision precision) { return precision == Precision::kSingle ? 0x1p-21 : 1e-13; }

NodeId draw(ProgramBuilder& builder, const std::string& name, const std::string& text) {
  std::vector<std::string> warnings;
  const Distribution distribution = Value(text).distribution(Unit(), {}, {}, warnings);
  const std::uint32_t curve =
      builder.add_curve(FloatCurves().with_floats(CurveCache().quantile_curve(distribution)));
  const auto dimension = static_cast<std::uint32_t>(builder.tables().streams.size());
  return builder.graph().curve(curve, builder.uniform({stream_id(name), dimension}));
}

/// A smooth output, one with atoms, one that is often undefined, one that is always 0, and a constant. Every back
/// end gives these the same bits, in both precisions.
struct Tallied {
  static constexpr std::size_t kOutputs = 6;

  explicit Tallied(Precision precision = Precision::kDouble) : builder(precision) {
    Graph& graph = builder.graph();
    const NodeId x =
        graph.apply(Op::kAdd, graph.times(draw(builder, "x", "uniform(0, 1)"), 5), graph.constant(-1.5));
    const NodeId square = graph.apply(Op::kMultiply, x, x);
    const NodeId root = graph.apply(Op::kSqrt, x);
    nodes = {square, graph.apply(Op::kFloor, x), root, graph.times(square, 0), graph.constant(0.1), root, x};
    // Bins that some samples fall below, and a window that many fall outside.
    const BitBins bins{0, static_cast<std::int64_t>(to_bits(0x1p-4)), 44};
    builder.tally(nodes[0], {{2, 0.25}, bins, {}, {301, 1800}});
    builder.tally(nodes[1], {.edges = {-0.5, 0.5, 1.5}});
    builder.tally(nodes[2], {.edges = {1}});
    builder.tally(nodes[3], {.edges = {0, 1e-300}});
    builder.tally(nodes[4], {.centring = {0.1, 8}, .edges = {0.1, 0.2}});
    builder.tally(nodes[5], {{1, 1}, bins});
    builder.moments(x);
    builder.products(x, square);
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
  const Precision precision = GENERATE(Precision::kDouble, Precision::kSingle);
  std::vector<double> edges{0,      -0.0, 1,    -1,    0.5,  -2.5,   3,    1000, 1e-310,    1e-300,     1e300,
                            -1e300, 709,  1500, -1500, 1e10, 0x1p53, -0.3, 7.25, kInfinity, -kInfinity, kNaN};
  if (precision == Precision::kSingle) {
    edges.insert(edges.end(), {1e-40, 1e-30, 3e38, 85, 88, -95, 999, 0x1p23 - 0.5, 3e9, 1.0001, 1.5707963});
    for (double& edge : edges) edge = static_cast<float>(edge);
  }
  const std::size_t size = edges.size();
  ProgramBuilder builder(precision);
  Graph& graph = builder.graph();
  NodeId a = builder.load(0);
  const NodeId b = builder.load(1);
  if (!repeated) a = graph.apply(Op::kAdd, a, graph.times(draw(builder, "u", "uniform(1, 2)"), 0));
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
      double expected = apply(operations[column], x, edges[i / size], 42);
      double allowed = 1e-13 * std::abs(expected);
      if (precision == Precision::kSingle) {
        // The guard counts on this bound. Subnormal results have a fixed last place.
        allowed = is_transcendental(operations[column])
                      ? float_library_error(operations[column], expected) + 0x1p-148
                      : 0;
        expected = static_cast<float>(expected);
      }
      if (agree(found, expected, allowed)) continue;
      FAIL_CHECK(device << ": operation " << static_cast<int>(operations[column]) << " of " << x << " and "
                        << edges[i / size] << " gave " << found << ", not " << expected);
    }
  }
  CHECK(operations.size() == 23);
}

TEST_CASE("Draws agree with the scalar evaluator, for both samplers and past sample 2^32", "[kernels]") {
  const std::string device = GENERATE(from_range(devices_under_test()));
  const bool sobol = GENERATE(false, true);
  const Precision precision = GENERATE(Precision::kDouble, Precision::kSingle);
  ProgramBuilder builder(precision);
  std::vector<NodeId> nodes{builder.uniform({stream_id("u")})};
  for (const char* text : {"uniform(2, 5)", "triangular(1, 2, 5)", "gamma(shape=0.5, scale=2)", "poisson(4)",
                           "mixture([uniform(1, 2), 3, 5 to 6], [1, 1, 1])"}) {
    nodes.push_back(draw(builder, text, text));
  }
  const NodeId z = builder.graph().times(draw(builder, "z", "uniform(-1, 1)"), 9);
  nodes.push_back(
      builder.graph().curve(builder.add_curve(FloatCurves().with_floats(CurveCache().normal_cdf())), z));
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
      CAPTURE(device, sobol, precision, round, i);
      REQUIRE(stored[i] == expected[nodes[0]]);
      for (std::size_t column = 1; column < nodes.size(); ++column) {
        REQUIRE_THAT(stored[column_offset(0, 0, column) + i],
                     WithinRel(expected[nodes[column]], last_places(precision)));
      }
    }
  }
  // Of 3e8 pairs of floats, about 1 in 5e7 are equal by chance. Sobol points of 32 bits start again at 2^32, far
  // beyond any count that the guard allows.
  if (precision == Precision::kDouble) CHECK(uniforms.size() == 3 * kChunkSamples);
  if (precision == Precision::kSingle) CHECK(uniforms.size() >= (sobol ? 2 : 3) * kChunkSamples - 30);
}

TEST_CASE("Counts, extremes and sums are those of the samples, whatever their number", "[kernels]") {
  const std::string device = GENERATE(from_range(devices_under_test()));
  const std::uint64_t samples = GENERATE(1, 255, 6 * kChunkSamples + 77);
  const Precision precision = GENERATE(Precision::kDouble, Precision::kSingle);
  CAPTURE(device, samples, precision);
  const Tallied model(precision);
  const Job job{&model.program, Layout::whole(samples), 3};
  Tally expected(model.program, 1);
  std::vector<double> sums(model.program.sums);
  for (std::uint64_t i = 0; i < samples; ++i) {
    const std::vector<double> values = replay(model.builder.graph(), job, i);
    for (std::size_t t = 0; t < Tallied::kOutputs; ++t) {
      const auto& [plan, place, constant] = model.program.tallies[t];
      const double y = constant.value_or(values[model.nodes[t]]);
      const std::size_t bin =
          plan.edges.empty() ? plan.bit_bins(y) : std::ranges::upper_bound(plan.edges, y) - plan.edges.begin();
      ++expected.replicates[0].counts[place.first_count + (std::isnan(y) ? place.bins : bin)];
      if (std::isnan(y)) {
        expected.extremes.first_invalid[t] =
            std::min(expected.extremes.first_invalid[t], static_cast<std::int64_t>(i));
        continue;
      }
      sums[2 * t] += plan.centring(y);
      sums[2 * t + 1] += plan.centring(y) * plan.centring(y);
      for (const std::size_t extreme : {std::size_t{0}, plan.edges.empty() ? 0 : 1 + bin}) {
        std::int64_t& lowest = expected.extremes.lowest[place.first_extreme + extreme];
        std::int64_t& highest = expected.extremes.highest[place.first_extreme + extreme];
        lowest = std::min(lowest, to_ordinal(y));
        highest = std::max(highest, to_ordinal(y));
      }
    }
    const double x = values[model.nodes.back()];
    sums[2 * Tallied::kOutputs] += x;
    sums[2 * Tallied::kOutputs + 1] += x * x;
    sums[2 * Tallied::kOutputs + 2] += x * values[model.nodes[0]];
  }
  const Tally tally = backend_named(device).run(job);
  CHECK(tally.replicates[0].counts == expected.replicates[0].counts);
  CHECK(tally.extremes == expected.extremes);
  const std::vector<double> totals = tally.replicates[0].sums.total(sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i)
    CHECK_THAT(totals[i], WithinRel(sums[i], precision == Precision::kSingle ? 2e-6 : 1e-11));
}

TEST_CASE("A sieve leaves exactly the samples that pass it, and lists the first", "[kernels]") {
  constexpr std::size_t kListed = 700;
  const Precision precision = GENERATE(Precision::kDouble, Precision::kSingle);
  const double share = GENERATE(0.0, 0.002, 0.4, 1.0);
  const bool sobol = GENERATE(false, true);
  ProgramBuilder builder(precision);
  Graph& graph = builder.graph();
  const NodeId x = draw(builder, "x", "uniform(0, 1)");
  // The root is undefined for a tenth of them, which must not pass.
  const NodeId root =
      graph.apply(Op::kSqrt, graph.apply(Op::kSubtract, draw(builder, "w", "uniform(0, 1)"), graph.constant(0.1)));
  const NodeId condition = graph.apply(Op::kMultiply, graph.apply(Op::kLess, x, graph.constant(share)), root);
  builder.sieve(condition, kListed);
  // Of a carried value, a later draw and a loaded column, and sometimes undefined.
  const NodeId later = graph.apply(Op::kSubtract, draw(builder, "v", "uniform(0, 1)"), x);
  const NodeId y = graph.apply(Op::kAdd, graph.apply(Op::kSqrt, later), builder.load(0));
  const BitBins bins{0, static_cast<std::int64_t>(to_bits(0x1p-4)), 44};
  builder.tally(y, {{1, 1}, bins});
  builder.tally(graph.constant(3), {.centring = {3, 1}, .edges = {1}});
  const std::uint32_t product = builder.products(x, later);
  if (sobol) builder.moments(graph.apply(Op::kSin, x));  // for a GPU's other kernel
  using enum ProgramBuilder::LaterDraws;
  const Program program = builder.build(share < 1 ? kAfterSieve : kBeforeSieve);

  const Layout layout = Layout::whole(4 * kChunkSamples + 77, 2);
  const std::vector<SobolCoordinate> points =
      sobol ? scramble(program.streams, 3, 2, layout.samples) : std::vector<SobolCoordinate>();
  const auto loaded_by = [](std::uint64_t sample) { return static_cast<double>(sample % 7); };
  const Job job{&program, layout, 3, points, [&](Span chunks, double* columns) {
                  for (std::uint64_t index = chunks.begin; index < chunks.end; ++index) {
                    for (std::size_t i = 0; i < kChunkSamples; ++i)
                      *columns++ = loaded_by(layout.chunk(index).first() + i);
                  }
                }};
  Tally expected(program, 2);
  std::vector<std::uint64_t> passed;
  double products = 0;
  for (std::uint64_t i = 0; i < layout.samples; ++i) {
    const std::vector<double> values = with_real(precision, [&]<class Real>() {
      const std::vector<Real> found = graph.evaluate<Real>([&](const Node& node, Real u) {
        if (node.op == Op::kCurve) return evaluate(program.curves[node.payload].curve, u);
        return static_cast<Real>(node.op == Op::kLoad ? loaded_by(i / 2) : uniform_of(job, node.payload, i));
      });
      return std::vector<double>(found.begin(), found.end());
    });
    if (!(values[condition] > 0)) continue;
    passed.push_back(i);
    products += values[x] * values[later];
    expected.add_constants(program, i % 2, 1);
    ++expected.replicates[i % 2].counts[std::isnan(values[y]) ? BitBins::kCount : bins(values[y])];
    if (std::isnan(values[y]))
      expected.extremes.first_invalid[0] =
          std::min<std::int64_t>(expected.extremes.first_invalid[0], static_cast<std::int64_t>(i));
  }
  CHECK_THAT(static_cast<double>(passed.size()), WithinAbs(0.9 * share * 32'845, 4 * std::sqrt(share * 32'845)));

  for (const std::string& device : devices_under_test()) {
    CAPTURE(device, precision, share, sobol);
    Backend& backend = backend_named(device);
    const Tally tally = backend.run(job);
    CHECK(tally.passed(program) == passed.size());
    CHECK(tally.first_passed.ascending() ==
          std::vector(passed.data(), passed.data() + std::min(passed.size(), kListed)));
    CHECK(tally.extremes.first_invalid == expected.extremes.first_invalid);
    double found = 0;
    for (std::size_t r = 0; r < 2; ++r) {
      CHECK(tally.replicates[r].counts == expected.replicates[r].counts);
      found += tally.replicates[r].sums.total(program.sums)[product];
    }
    CHECK_THAT(found, WithinRel(products, precision == Precision::kSingle ? 1e-5 : 1e-11));
    Tally joined = backend.run_chunks(job, {4, layout.chunks()}, {});
    joined.merge(backend.run_chunks(job, {0, 4}, {}));
    CHECK(joined == tally);
  }
}

TEST_CASE("Random tapes give the scalar evaluator's values", "[kernels]") {
  // A GPU joins steps and holds values in registers, so the order and reuse of operands is what varies here.
  constexpr std::array kOperations{Op::kMultiply, Op::kMultiply, Op::kMultiply, Op::kAdd,
                                   Op::kSubtract, Op::kDivide,   Op::kMin,      Op::kLess,
                                   Op::kAbs,      Op::kNegate,   Op::kIf};
  constexpr std::uint64_t kSamples = 100;
  const Precision precision = GENERATE(Precision::kDouble, Precision::kSingle);
  std::mt19937 random(GENERATE(1, 2));
  ProgramBuilder builder(precision);
  Graph& graph = builder.graph();
  std::vector<NodeId> nodes;
  std::vector<NodeId> stored;
  std::vector<std::array<NodeId, 3>> products;  // the last is the number of the sum
  const auto operand = [&] {
    if (nodes.empty() || random() % 4 == 0) return draw(builder, std::to_string(random() % 200), "uniform(0, 1)");
    if (random() % 4 == 0) return graph.constant(0.3 + static_cast<double>(random() % 10) / 7);
    return nodes[nodes.size() - 1 - random() % std::min<std::size_t>(nodes.size(), 4)];
  };
  for (int i = 0; i < 600; ++i) {
    const std::array operands{operand(), operand(), operand()};
    const NodeId node = nodes.emplace_back(
        graph.apply(kOperations[random() % kOperations.size()], operands[0], operands[1], operands[2]));
    if (random() % 3 == 0) builder.store(stored.emplace_back(node));
    if (random() % 10 == 0) builder.tally(node, {.edges = {0}});
    if (random() % 10 == 0) products.push_back({node, operands[0], builder.products(node, operands[0])});
  }
  const Program program = builder.build();
  const Job job{&program, Layout::whole(kSamples), 5};
  std::vector<std::vector<double>> expected;
  for (std::uint64_t i = 0; i < kSamples; ++i) expected.push_back(replay(graph, job, i));

  for (const std::string& device : devices_under_test()) {
    CAPTURE(device, precision);
    Tally tally;
    const std::vector<double> found = stored_by(backend_named(device), job, &tally);
    std::size_t wrong = 0;
    for (std::size_t column = 0; column < stored.size(); ++column) {
      for (std::uint64_t i = 0; i < kSamples; ++i)
        wrong += agree(found[column_offset(0, 0, column) + i], expected[i][stored[column]], 0) ? 0 : 1;
    }
    CHECK(wrong == 0);
    const std::vector<double> totals = tally.replicates[0].sums.total(program.sums);
    for (const auto& [a, b, sum] : products) {
      double total = 0;
      double size = 0;
      for (const std::vector<double>& values : expected)
        total += values[a] * values[b], size += std::abs(values[a] * values[b]);
      if (size < 1e30) CHECK_THAT(totals[sum], WithinAbs(total, 4 * last_places(precision) * size + 1e-37));
    }
  }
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
  const Tallied model(GENERATE(Precision::kDouble, Precision::kSingle));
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

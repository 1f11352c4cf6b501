#include <cmath>

#include "kernels/program.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;

TEST_CASE("A graph folds constants and shares equal parts", "[kernels]") {
  Graph graph;
  const NodeId x = graph.leaf(Op::kInput, 0);
  const NodeId five = graph.apply(Op::kAdd, graph.constant(2), graph.constant(3));
  CHECK(graph.constant_value(five) == 5);
  CHECK(graph.apply(Op::kMultiply, five, x) == graph.times(x, 5));
}

TEST_CASE("NaN spreads through everything but the branch not taken", "[kernels]") {
  for (const Op op : {Op::kMin, Op::kMax, Op::kLess, Op::kEqual, Op::kNotEqual, Op::kPower, Op::kMultiply}) {
    CHECK(std::isnan(apply(op, kNaN, 0)));
    CHECK(std::isnan(apply(op, 1, kNaN)));
  }
  CHECK(std::isnan(apply(Op::kIf, kNaN, 1, 2)));
  CHECK(apply(Op::kIf, 1, 7, kNaN) == 7);
  Graph graph;
  const NodeId product = graph.times(graph.leaf(Op::kInput, 0), 0);
  CHECK(std::isnan(graph.evaluate([](const Node&, double) { return kNaN; })[product]));
}

TEST_CASE("A long chain needs only a few slots", "[kernels]") {
  ProgramBuilder builder;
  NodeId total = builder.uniform({0});
  for (std::uint64_t i = 1; i < 1000; ++i) total = builder.graph().apply(Op::kAdd, total, builder.uniform({i}));
  builder.moments(total);
  CHECK(builder.build().slots == 2);
}

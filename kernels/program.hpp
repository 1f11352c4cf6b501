#pragma once

#include <map>
#include <vector>

#include "distributions/tabulate.hpp"
#include "kernels/graph.hpp"
#include "kernels/instruction.hpp"
#include "kernels/precision.hpp"
#include "kernels/random.hpp"
#include "kernels/tally_plan.hpp"

namespace giveortake {

/// Everything that a back end runs: a tape, and the tables that its instructions refer to by number.
struct Program {
  struct Tallied {
    TallyPlan plan;
    TallyPlace place;
    std::optional<double> constant;  // if so it is on no tape, and is counted without being sampled
  };

  Precision precision = Precision::kDouble;
  std::vector<Instruction> tape;
  std::vector<Stream> streams;
  std::vector<OwnedCurve> curves;
  std::vector<Tallied> tallies;
  std::uint32_t slots = 0;
  std::uint32_t sums = 0;
  std::uint32_t counts = 0;
  std::uint32_t extremes = 0;
  std::uint32_t loaded_columns = 0;
  std::uint32_t stored_columns = 0;
};

/// Collects expressions and what to do with them, then lays them out as a tape.
class ProgramBuilder {
 public:
  /// In single, curves must come from FloatCurves, and tally plans must suit floats.
  explicit ProgramBuilder(Precision precision = Precision::kDouble) : program_{.precision = precision} {}

  Graph& graph() { return graph_; }
  [[nodiscard]] const Graph& graph() const { return graph_; }
  /// The tables so far; the tape is still empty.
  [[nodiscard]] const Program& tables() const { return program_; }

  /// A probability, for a curve to read. In single it is not the number u: see distributions/probability.hpp.
  NodeId uniform(Stream stream);
  NodeId load(std::uint32_t column);
  std::uint32_t add_curve(OwnedCurve curve);

  /// Returns the number of the tally.
  std::uint32_t tally(NodeId value, TallyPlan plan);
  /// Returns the number of the sum of `value`; that of its square follows.
  std::uint32_t moments(NodeId value);
  /// Returns the number of the sum of a * b.
  std::uint32_t products(NodeId a, NodeId b);
  /// Returns the number of the column.
  std::uint32_t store(NodeId value);

  /// Throws InputError if the program exceeds a capacity.
  [[nodiscard]] Program build() const;

  /// Moves every draw to a second program that stores it, and loads it here instead.
  struct Split {
    Program drawing;
    Program rest;
  };
  [[nodiscard]] Split build_split() const;

 private:
  Graph graph_;
  Program program_;
  std::vector<Node> effects_;
  std::map<std::uint64_t, std::uint32_t> stream_numbers_;
};

}  // namespace giveortake

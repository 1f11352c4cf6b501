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

  /// A tape's one kSieve, which comes before every other effect.
  struct Sieve {
    std::uint32_t passed_sum = 0;        // the sum that counts the samples which pass
    std::size_t listed = 0;              // how many of the first of those a tally gives the numbers of
    std::size_t end = 0;                 // the instruction after it
    std::vector<std::uint16_t> carried;  // the slots that are written before it and read after
  };

  Precision precision = Precision::kDouble;
  std::optional<Sieve> sieve;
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

  /// Leaves out of every tally and sum the samples in which `condition` is not above 0. It must come first, and
  /// only once, and such a program stores no columns: its tally lists the first `listed` samples that pass.
  void sieve(NodeId condition, std::size_t listed = 0);
  /// Returns the number of the tally.
  std::uint32_t tally(NodeId value, TallyPlan plan);
  /// Returns the number of the sum of `value`; that of its square follows.
  std::uint32_t moments(NodeId value);
  /// Returns the number of the sum of a * b.
  std::uint32_t products(NodeId a, NodeId b);
  /// Returns the number of the column.
  std::uint32_t store(NodeId value);

  /// When to draw the uniforms that are needed only after a sieve. No figure depends on it.
  enum class LaterDraws { kAfterSieve, kBeforeSieve };
  /// Throws InputError if the program exceeds a capacity.
  [[nodiscard]] Program build(LaterDraws later_draws = LaterDraws::kAfterSieve) const;

  /// The same, but the uniforms that it needs are loaded, in columns after those that it has.
  struct Undrawn {
    Program program;
    std::vector<std::size_t> streams;  // for each of those columns
  };
  [[nodiscard]] Undrawn build_undrawn() const;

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

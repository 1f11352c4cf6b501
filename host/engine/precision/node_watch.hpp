#pragma once

#include <optional>

#include "host/engine/precision/twins.hpp"

namespace giveortake {

/// What the probes show of each step of the formulas, so that an output's trouble can be traced to its source.
class NodeWatch {
 public:
  explicit NodeWatch(const Twins& twins);

  void see_ordinary(std::span<const Twin> values);
  /// For every probe, ordinary or not.
  void see_signs(const std::function<double(NodeId)>& exact);

  struct Jumps {
    double chance = 0;  // that rounding puts a sample on the wrong side of one
    NodeId likeliest = 0;
  };
  /// These look among the marked nodes.
  [[nodiscard]] Jumps jumps(const std::vector<bool>& marked) const;
  /// A division whose divisor passes through 0.
  [[nodiscard]] std::optional<NodeId> pole(const std::vector<bool>& marked) const;
  /// One that hardly ever changes although its operands do, so that the probes say nothing of when it does.
  [[nodiscard]] std::optional<NodeId> rare_event(const std::vector<bool>& marked) const;
  /// The first that floats miss by this share of its usual size, and its worst sample. The probes may show no harm
  /// done, if it only matters in a rare case.
  [[nodiscard]] std::optional<std::pair<NodeId, Twin>> first_ruined(const std::vector<bool>& marked,
                                                                    double share) const;
  /// The first whose rounding is at least this share of its deviation.
  [[nodiscard]] std::optional<NodeId> first_noisy(const std::vector<bool>& marked, double noise) const;

 private:
  struct Record {
    double first = 0;  // the sums are of the distance from it
    double sum = 0;
    double squares = 0;
    double squared_errors = 0;
    double squared_sizes = 0;
    Twin worst;
    double latest = 0;
    std::size_t changes = 0;      // from one probe to the next
    double misplaced = 0;         // of a curve with jumps: the sum of the errors in its probability
    std::vector<double> margins;  // the least distances to a jump, in errors; ascending
    bool negative_divisor = false;
    bool positive_divisor = false;
  };

  [[nodiscard]] double chance_of_jump(const Record& record) const;

  const Twins& twins_;
  std::vector<Record> records_;
  std::vector<NodeId> divisions_;
  double probes_ = 0;
};

/// Follows an error back from a node to the step that made it.
NodeId source_of_error(const Graph& graph, NodeId id, std::span<const Twin> values);

}  // namespace giveortake

#pragma once

#include <atomic>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>

#include "kernels/layout.hpp"
#include "kernels/program.hpp"
#include "kernels/tally.hpp"

namespace giveortake {

/// Columns cross between host and kernel as [chunk][column][kChunkSamples].
GIVEORTAKE_HOST_DEVICE std::size_t column_offset(std::size_t chunk, std::size_t columns, std::size_t column) {
  return (chunk * columns + column) * kChunkSamples;
}

struct Job {
  const Program* program = nullptr;
  Layout layout;
  std::uint64_t seed = 0;
  /// As scramble() lays them out. If there are none, the streams are Philox.
  std::span<const SobolCoordinate> sobol;
  /// Fills the loaded columns of these chunks. Several threads may call it at once.
  std::function<void(Span chunks, double* columns)> feed;
  /// Receives the stored columns of these chunks, as far as each has samples. Several threads may call it at once.
  std::function<void(Span chunks, const double* columns)> drain;
};

/// A caller's hold on a run in progress.
struct Control {
  const std::atomic<bool>* cancel = nullptr;
  /// Given the share done. It is called from worker threads, one at a time.
  std::function<void(double)> progress;

  /// For a step that takes the whole from share `from` to share `to`.
  [[nodiscard]] Control part(double from, double to) const {
    if (!progress) return *this;
    return {cancel, [whole = progress, from, to](double share) { whole(from + share * (to - from)); }};
  }
};

class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("interrupted") {}
};

/// A processor that runs programs, one at a time. It may keep tables from one run to the next.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// As --device takes it: "cpu" or "cuda:0,1".
  [[nodiscard]] virtual std::string name() const = 0;
  /// For people: "CPU (AVX2)".
  [[nodiscard]] virtual std::string description() const = 0;

  /// Runs some of the job's chunks. Throws Cancelled if asked to stop.
  virtual Tally run_chunks(const Job& job, Span chunks, const Control& control) = 0;
  Tally run(const Job& job, const Control& control = {}) {
    return run_chunks(job, {0, job.layout.chunks()}, control);
  }
};

/// The uniform that one sample takes from one of the job's streams, as its precision holds it.
double uniform_of(const Job& job, std::size_t stream, std::uint64_t sample_number);

/// One sample's value at every node of a builder's graph, by the plain scalar evaluator in the program's
/// precision. The job's program is that builder's.
std::vector<double> replay(const Graph& graph, const Job& job, std::uint64_t sample_number);

}  // namespace giveortake

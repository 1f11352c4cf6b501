#include "kernels/backend.hpp"

namespace giveortake {

double uniform_of(const Job& job, std::size_t stream, std::uint64_t sample_number) {
  const Program& program = *job.program;
  const auto replicate = static_cast<std::uint32_t>(sample_number % job.layout.replicates);
  const std::uint64_t sample = sample_number / job.layout.replicates;
  return with_real(program.precision, [&]<class Real>() -> double {
    if (job.sobol.empty())
      return to_uniform(philox::bits<Real>(job.seed, program.streams[stream].id, replicate, sample));
    return to_uniform(top_bits<Real>(job.sobol[replicate * program.streams.size() + stream].bits(sample)));
  });
}

std::vector<double> replay(const Graph& graph, const Job& job, std::uint64_t sample_number) {
  const Program& program = *job.program;
  const auto replicate = static_cast<std::uint32_t>(sample_number % job.layout.replicates);
  const std::uint64_t sample = sample_number / job.layout.replicates;

  std::vector<double> loaded(column_offset(1, program.loaded_columns, 0));
  if (!loaded.empty()) {
    const std::uint64_t chunk =
        replicate * job.layout.rounds.size() + sample / kChunkSamples - job.layout.rounds.begin;
    job.feed({chunk, chunk + 1}, loaded.data());
  }
  return with_real(program.precision, [&]<class Real>() {
    const std::vector<Real> values = graph.evaluate<Real>([&](const Node& node, Real x) {
      if (node.op == Op::kCurve) return evaluate(program.curves[node.payload].curve, x);
      if (node.op == Op::kLoad)
        return static_cast<Real>(loaded[column_offset(0, 0, node.payload) + sample % kChunkSamples]);
      return static_cast<Real>(uniform_of(job, node.payload, sample_number));
    });
    return std::vector<double>(values.begin(), values.end());
  });
}

}  // namespace giveortake

#include "host/engine/executable.hpp"

#include <algorithm>

#include "host/engine/tally_exchange.hpp"
#include "kernels/sobol_points.hpp"

namespace giveortake {

Executable::Executable(const SampleGraph& sample_graph, const Sampling& sampling, Backend& backend)
    : sample_graph_(sample_graph), sampling_(sampling), backend_(backend), program_(sample_graph.builder.build()) {
  if (sample_graph.fitted.options.draw_on_host && &backend != &sample_graph.fitted.cpu)
    split_ = sample_graph.builder.build_split();
  if (sampling.sampler == Sampler::kSobol)
    sobol_ = scramble(program_.streams, sampling.seed, sampling.replicates, whole().samples_of(0));
}

/// Which row of the user's draws a sample takes.
std::size_t Executable::row_of(const Layout& layout, const Chunk& chunk, std::uint32_t position,
                               std::size_t draw) const {
  const std::size_t rows = sample_graph_.fitted.model.draws->rows();
  const std::uint64_t sample = chunk.first() + position;
  const std::uint64_t number = layout.sample_number(chunk.replicate, sample);
  if (sample_graph_.purpose == SampleGraph::Purpose::kPropagation) return number % rows;
  if (sample_graph_.purpose == SampleGraph::Purpose::kPilot)
    return number * rows / layout.samples % rows;  // spread over the whole chain
  // At random, since neighbouring rows of a Markov chain are not independent.
  return philox::bits(sampling_.seed, stream_id("/row") + draw, chunk.replicate, sample) % rows;
}

void Executable::feed_draws(const Layout& layout, Span chunks, std::uint32_t columns, double* out) const {
  const std::vector<Draws::Column>& given = sample_graph_.fitted.model.draws->columns;
  std::vector<std::size_t> rows(kChunkSamples);
  for (std::uint64_t index = chunks.begin; index < chunks.end; ++index) {
    const Chunk chunk = layout.chunk(index);
    for (std::size_t column = 0; column < columns; ++column, out += kChunkSamples) {
      if (column % given.size() == 0) {
        for (std::uint32_t i = 0; i < chunk.samples; ++i) rows[i] = row_of(layout, chunk, i, column / given.size());
      }
      const std::vector<double>& values = given[column % given.size()].values;
      std::ranges::transform(rows, out, [&](std::size_t row) { return values[row]; });
    }
  }
}

Job Executable::own_job(const Program& program, const Layout& layout) const {
  const std::uint32_t columns = program.loaded_columns;
  return {&program, layout, sampling_.seed, sobol_,
          [=, this](Span chunks, double* out) { feed_draws(layout, chunks, columns, out); }};
}

Job Executable::backend_job(const Layout& layout) const {
  if (!split_) return own_job(program_, layout);
  const auto draw_on_host = [=, this](Span chunks, double* out) {
    Job drawing = own_job(split_->drawing, layout);
    drawing.drain = [&](Span drawn, const double* values) {
      const std::size_t columns = split_->drawing.stored_columns;
      std::copy_n(values, column_offset(drawn.size(), columns, 0),
                  out + column_offset(drawn.begin - chunks.begin, columns, 0));
    };
    sample_graph_.fitted.cpu.run_chunks(drawing, chunks, {});
  };
  return {.program = &split_->rest, .layout = layout, .feed = draw_on_host};
}

Tally Executable::run(const Layout& layout, const Control& control) const {
  TallyExchange* exchange = sample_graph_.fitted.options.exchange;
  return exchange != nullptr ? exchange->run(backend_, backend_job(layout), control)
                             : backend_.run(backend_job(layout), control);
}

std::vector<std::vector<double>> Executable::collect(Span rounds, const Control& control) const {
  Layout layout = whole();
  layout.rounds = {rounds.begin, std::min(rounds.end, layout.rounds.end)};
  const std::uint64_t first = layout.sample_number(0, layout.rounds.begin * kChunkSamples);
  const std::uint64_t end = std::min(layout.sample_number(0, layout.rounds.end * kChunkSamples), layout.samples);
  const std::size_t columns = program_.stored_columns;
  std::vector<std::vector<double>> collected(columns, std::vector<double>(end - first));
  Job job = backend_job(layout);
  job.drain = [&](Span chunks, const double* values) {
    for (std::uint64_t index = chunks.begin; index < chunks.end; ++index) {
      const Chunk chunk = layout.chunk(index);
      for (std::size_t column = 0; column < columns; ++column, values += kChunkSamples) {
        for (std::uint32_t i = 0; i < chunk.samples; ++i)
          collected[column][layout.sample_number(chunk.replicate, chunk.first() + i) - first] = values[i];
      }
    }
  };
  backend_.run(job, {control.cancel});
  return collected;
}

std::vector<double> Executable::replay_sample(std::uint64_t number) const {
  return replay(sample_graph_.builder.graph(), own_job(program_, whole()), number);
}

}  // namespace giveortake

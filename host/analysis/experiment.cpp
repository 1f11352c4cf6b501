#include "host/analysis/experiment.hpp"

#include <algorithm>

#include "host/analysis/relay.hpp"
#include "kernels/sobol_points.hpp"

namespace giveortake {

Experiment::Experiment(const Design& design, const Sampling& sampling, Backend& backend)
    : design_(design), sampling_(sampling), backend_(backend), program_(design.builder.build()) {
  if (design.study.options.draw_on_host && &backend != &design.study.cpu) split_ = design.builder.build_split();
  if (sampling.sampler == Sampler::kSobol)
    sobol_ = scramble(program_.streams, sampling.seed, sampling.replicates, whole().samples_of(0));
}

/// Which row of the user's draws a sample takes.
std::size_t Experiment::row_of(const Layout& layout, const Chunk& chunk, std::uint32_t position,
                               std::size_t draw) const {
  const std::size_t rows = design_.study.model.draws->rows();
  const std::uint64_t sample = chunk.first() + position;
  const std::uint64_t number = layout.sample_number(chunk.replicate, sample);
  if (design_.purpose == Design::Purpose::kPropagation) return number % rows;
  if (design_.purpose == Design::Purpose::kPilot)
    return number * rows / layout.samples % rows;  // spread over the whole chain
  // At random, since neighbouring rows of a Markov chain are not independent.
  return philox::bits(sampling_.seed, stream_id("/row") + draw, chunk.replicate, sample) % rows;
}

void Experiment::feed_draws(const Layout& layout, Span chunks, std::uint32_t columns, double* out) const {
  const std::vector<Draws::Column>& given = design_.study.model.draws->columns;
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

Job Experiment::own_job(const Program& program, const Layout& layout) const {
  const std::uint32_t columns = program.loaded_columns;
  return {&program, layout, sampling_.seed, sobol_,
          [=, this](Span chunks, double* out) { feed_draws(layout, chunks, columns, out); }};
}

Job Experiment::backend_job(const Layout& layout) const {
  if (!split_) return own_job(program_, layout);
  const auto draw_on_host = [=, this](Span chunks, double* out) {
    Job drawing = own_job(split_->drawing, layout);
    drawing.drain = [&](Span drawn, const double* values) {
      const std::size_t columns = split_->drawing.stored_columns;
      std::copy_n(values, column_offset(drawn.size(), columns, 0),
                  out + column_offset(drawn.begin - chunks.begin, columns, 0));
    };
    design_.study.cpu.run_chunks(drawing, chunks, {});
  };
  return {.program = &split_->rest, .layout = layout, .feed = draw_on_host};
}

Tally Experiment::run(const Layout& layout, const Control& control) const {
  Relay* relay = design_.study.options.relay;
  return relay != nullptr ? relay->run(backend_, backend_job(layout), control)
                          : backend_.run(backend_job(layout), control);
}

std::vector<std::vector<double>> Experiment::collect(const Control& control) const {
  const Layout layout = whole();
  const std::size_t columns = program_.stored_columns;
  std::vector<std::vector<double>> collected(columns, std::vector<double>(layout.samples));
  Job job = backend_job(layout);
  job.drain = [&](Span chunks, const double* values) {
    for (std::uint64_t index = chunks.begin; index < chunks.end; ++index) {
      const Chunk chunk = layout.chunk(index);
      for (std::size_t column = 0; column < columns; ++column, values += kChunkSamples) {
        for (std::uint32_t i = 0; i < chunk.samples; ++i)
          collected[column][layout.sample_number(chunk.replicate, chunk.first() + i)] = values[i];
      }
    }
  };
  backend_.run(job, {control.cancel});
  return collected;
}

std::vector<double> Experiment::replay_sample(std::uint64_t number) const {
  return replay(design_.builder.graph(), own_job(program_, whole()), number);
}

}  // namespace giveortake

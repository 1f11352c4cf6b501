#include "host/storage/result_file.hpp"

#include <fmt/format.h>

#include "host/results/checksum.hpp"
#include "host/results/json.hpp"
#include "host/results/tally_words.hpp"
#include "host/storage/stored.hpp"

namespace giveortake {
namespace {

using stored::Texts;
using Columns = Named<std::vector<double>>;
using Words = std::vector<std::uint64_t>;

/// Columns are read back in order of name, so their order does not count.
std::uint64_t checksum_of(const std::string& summary, const Result& result, const Words& tallies = {}) {
  std::uint64_t sum = Checksum().add(summary).add(result.scenario).add(tallies).value();
  for (const Columns* columns : {&result.kept, &result.draws}) {
    for (const auto& [name, values] : *columns) sum += Checksum().add(name).add(values).value();
  }
  return sum;
}

void write_run(hid_t file, const Result& result, const std::string& summary) {
  hdf5::write_variable(file, "scenario", {}, Texts{result.scenario});
  hdf5::write_variable(file, "summary", {}, Texts{summary});
  stored::write_columns(file, result, "samples", "sample", result.kept);
  if (!result.draws.empty()) stored::write_columns(file, result, "draws", "draw", result.draws);
}

void read_run(hid_t file, Result& result) {
  result.scenario = stored::read<Texts>(file, "scenario").at(0);
  for (const auto& [group, columns] : {std::pair{"samples", &result.kept}, {"draws", &result.draws}}) {
    for (const std::string& name : hdf5::dataset_names(file, group)) {
      if (result.inputs.find(name) == nullptr && result.outputs.find(name) == nullptr) continue;  // the dimension
      columns->emplace_back(name, stored::read<std::vector<double>>(file, fmt::format("{}/{}", group, name)));
    }
  }
  if (hdf5::integer_attribute(file, "seed") != result.seed ||
      hdf5::integer_attribute(file, "samples") != result.samples) {
    throw Altered::in("its seed or sample count disagrees with its summary");
  }
}

Result read_whole(hid_t file, const std::string& summary) {
  auto result = from_json<Result>(summary);
  read_run(file, result);
  stored::require_checksum(file, checksum_of(summary, result));
  stored::require_variables(file, variables_of(result));
  return result;
}

Shard read_shard(hid_t file, const std::string& summary) {
  auto shard = from_json<Shard>(summary);
  read_run(file, shard.start);
  const auto words = stored::read<Words>(file, "tallies");
  stored::require_checksum(file, checksum_of(summary, shard.start, words));
  shard.tallies = tallies_from(words);
  return shard;
}

Batch read_batch(hid_t file, const std::string& summary) {
  auto batch = from_json<Batch>(summary);
  const auto scenarios = stored::read<Texts>(file, "scenario");
  for (std::size_t i = 0; i < batch.rows.size(); ++i) {
    if (std::optional<Result>& result = batch.rows[i].result) result->scenario = scenarios.at(i);
  }
  Checksum checksum;
  for (const std::string& scenario : scenarios) checksum.add(scenario);
  stored::require_checksum(file, checksum.add(summary).value());
  stored::require_variables(file, variables_of(batch));
  return batch;
}

}  // namespace

std::vector<char> to_hdf5(const Result& result) {
  const hdf5::Access access;
  return hdf5::build_in_memory([&](hid_t file) {
    const std::string summary = to_json(result);
    stored::write_identity(file, "result", checksum_of(summary, result));
    stored::write_settings(file, result);
    stored::write_variables(file, variables_of(result));
    write_run(file, result, summary);
  });
}

std::vector<char> to_hdf5(const Shard& shard) {
  const hdf5::Access access;
  return hdf5::build_in_memory([&](hid_t file) {
    const std::string summary = to_compact_json(shard);
    const Words words = words_of(shard.tallies);
    stored::write_identity(file, "shard", checksum_of(summary, shard.start, words));
    stored::write_settings(file, shard.start);
    write_run(file, shard.start, summary);
    const hdf5::Handle axis = hdf5::write_dimension(file, "word", words.size());
    hdf5::write_variable(file, "tallies", std::array<hid_t, 1>{axis}, words);
  });
}

std::vector<char> to_hdf5(const Batch& batch) {
  const hdf5::Access access;
  return hdf5::build_in_memory([&](hid_t file) {
    const std::string summary = to_compact_json(batch);
    Checksum checksum;
    for (const BatchRow& row : batch.rows) checksum.add(row.result ? row.result->scenario : "");
    stored::write_identity(file, "batch", checksum.add(summary).value());
    const auto first = std::ranges::find_if(batch.rows, [](const BatchRow& row) { return row.result.has_value(); });
    const auto differs = [&](const BatchRow& row) {
      return row.result && row.result->precision != first->result->precision;
    };
    if (first != batch.rows.end())
      stored::write_settings(file, *first->result, std::ranges::any_of(batch.rows, differs));
    stored::write_variables(file, variables_of(batch));
    hdf5::write_variable(file, "summary", {}, Texts{summary});
  });
}

void skip_hdf5_cleanup_at_exit() { H5dont_atexit(); }

Stored read_stored(const std::string& path) {
  Stored found;
  stored::reading(path, [&](hid_t file, const std::string& kind) {
    const std::string summary = stored::read<Texts>(file, "summary").at(0);
    found = kind == "shard"
                ? Stored(read_shard(file, summary))
                : (kind == "batch" ? Stored(read_batch(file, summary)) : Stored(read_whole(file, summary)));
  });
  return found;
}

InputError only_a_shard(const std::string& path, ShardNumber share) {
  return InputError(fmt::format("this is only shard {} of {}", share.number, share.count),
                    "join them all with 'giveortake merge'", {path});
}

Result read_result(const std::string& path) {
  Stored found = read_stored(path);
  if (const Shard* shard = std::get_if<Shard>(&found)) throw only_a_shard(path, shard->share);
  if (std::holds_alternative<Batch>(found))
    throw InputError("this is a batch, not one run",
                     "'giveortake show' lists its rows; run one alone for its charts", {path});
  return std::get<Result>(std::move(found));
}

}  // namespace giveortake

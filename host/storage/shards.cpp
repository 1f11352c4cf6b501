// A shard runs the whole analysis, but tallies only its share of each pass. Merging runs the analysis once more,
// with the merged tallies in place of sampling, so there is no second copy of any estimator.

#include "host/storage/shards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/text.hpp"
#include "host/engine/tally_exchange.hpp"
#include "host/results/checksum.hpp"
#include "host/results/tally_words.hpp"

namespace giveortake {
namespace {

constexpr std::uint64_t kMostShards = 100'000;
constexpr const char* kRunAlike = "run every shard with the same command, files and version";

std::uint64_t checksum_of(std::span<const OutputPlan> plans) {
  Checksum checksum;
  for (const auto& [tally, log] : plans) {
    checksum.add(tally.edges)
        .add(
            std::vector{tally.centring.centre, tally.centring.scale, tally.bit_bins.origin, log.centre, log.scale});
    checksum.add(std::vector<std::int64_t>{tally.bit_bins.first, tally.bit_bins.shift});
  }
  return checksum.value();
}

class Recorder final : public TallyExchange {
 public:
  explicit Recorder(Shard& shard) : shard_(shard) {}

  void begin(const Result& start, std::span<const OutputPlan> plans) override {
    shard_.start = start;
    shard_.plans = checksum_of(plans);
    shard_.tallies.clear();
  }

  [[nodiscard]] bool sees_whole_run() const override { return false; }

  Tally run(Backend& backend, const Job& job, const Control& control) override {
    // Shares rotate, so that passes of a single chunk do not all fall to one shard.
    const std::uint64_t turn = (shard_.share.number + shard_.tallies.size()) % shard_.share.count;
    const auto start_of = [&](std::uint64_t part) { return job.layout.chunks() * part / shard_.share.count; };
    return shard_.tallies.emplace_back(backend.run_chunks(job, {start_of(turn), start_of(turn + 1)}, control));
  }

 private:
  Shard& shard_;
};

class Replayer final : public TallyExchange {
 public:
  Replayer(const Shard& first, const std::vector<std::string>& paths, std::vector<std::vector<Tally>> tallies)
      : first_(first), paths_(paths), tallies_(std::move(tallies)) {}

  void begin(const Result& start, std::span<const OutputPlan> plans) override {
    if (checksum_of(plans) != first_.plans || start.precision != first_.start.precision)
      throw InputError("this machine bins the outputs differently from the shards",
                       "merge where a shard ran, with the same version");
  }

  [[nodiscard]] bool sees_whole_run() const override { return true; }

  Tally run(Backend& /*backend*/, const Job& job, const Control& /*control*/) override {
    Tally merged(*job.program, job.layout.replicates);
    for (std::size_t i = 0; i < tallies_.size(); ++i) {
      if (pass_ >= tallies_[i].size() || !same_shape(merged, tallies_[i][pass_], job.program->sums))
        throw InputError("its sums do not fit its scenario", kRunAlike, {paths_[i]});
      merged.merge(std::move(tallies_[i][pass_]));
    }
    ++pass_;
    return merged;
  }

 private:
  const Shard& first_;
  const std::vector<std::string>& paths_;
  std::vector<std::vector<Tally>> tallies_;  // for each shard
  std::size_t pass_ = 0;
};

using Traits = std::map<std::string, std::string>;

/// What the shards of one run must agree on, by the words for it.
Traits traits_of(const Shard& shard) {
  Traits traits{{"kind", "run"},
                {"scenario", shard.start.scenario},
                {"version", shard.start.version},
                {"--keep", std::to_string(shard.keep)},
                {"bins", std::to_string(shard.plans)}};
  for (const auto& [option, value] : settings_of(shard.start))
    traits["--" + replaced(option, "_", "-")] = value.text;
  Checksum draws;
  for (const auto& [name, values] : shard.start.draws) draws.add(name).add(values);
  traits["--draws"] = std::to_string(draws.value());
  return traits;
}

/// Checks each shard against those before it.
class ShardChecklist {
 public:
  void admit(const std::string& path, ShardNumber share, Traits traits) {
    traits["number of shards"] = std::to_string(share.count);
    if (paths_.empty()) first_ = {path, traits};
    std::vector<std::string> differing;
    for (const auto& [name, value] : traits) {
      if (first_.second[name] != value) differing.push_back(name);
    }
    if (differing.size() > 1) std::erase(differing, "bins");  // they follow from the rest
    if (!differing.empty())
      throw InputError(fmt::format("it differs from {} in its {}", quoted_text(first_.first), listed(differing)),
                       kRunAlike, {path});
    if (const auto [entry, is_new] = paths_.emplace(share.number, path); !is_new) {
      throw InputError(
          fmt::format("shard {} is repeated: {} is the same one", share.number, quoted_text(entry->second)),
          "give each shard once", {path});
    }
    count_ = std::min(share.count, kMostShards);
  }

  void require_all() const {
    constexpr std::size_t kMostNamed = 40;
    std::vector<std::string> missing;
    for (std::uint64_t number = 1; number <= count_; ++number) {
      if (!paths_.contains(number)) missing.push_back(std::to_string(number));
    }
    if (missing.empty()) return;
    const std::size_t count = missing.size();
    if (count > kMostNamed)
      missing.resize(kMostNamed + 1), missing.back() = fmt::format("{} more", count - kMostNamed);
    throw InputError(
        fmt::format("of the {} shards, {} {} missing", count_, listed(missing), count == 1 ? "is" : "are"),
        fmt::format("run it with --shard {}/{}, and merge again", missing[0], count_));
  }

 private:
  std::pair<std::string, Traits> first_;
  std::map<std::uint64_t, std::string> paths_;
  std::uint64_t count_ = 0;
};

Result merge_runs(std::vector<Shard> shards, const std::vector<std::string>& paths, Engine& engine,
                  const Observer& observer) {
  std::vector<std::vector<Tally>> tallies;
  std::set<std::string> devices;
  std::set<std::string> processors;
  for (Shard& shard : shards) {
    tallies.push_back(std::move(shard.tallies));
    devices.insert(shard.start.device);
    processors.insert(shard.start.processor);
  }
  const Result& start = shards[0].start;
  Prepared prepared = prepare_again(start, {{"keep", {std::to_string(shards[0].keep)}}, {"device", {"cpu"}}});
  if (shards[0].may_widen && start.precision == "single") prepared.options.precision = PrecisionChoice::kAuto;
  Replayer replayer(shards[0], paths, std::move(tallies));
  prepared.options.exchange = &replayer;
  Result result = run(prepared, engine, observer);
  if (result.precision == start.precision) {
    result.device = listed(std::vector(devices.begin(), devices.end()));
    result.processor = listed(std::vector(processors.begin(), processors.end()));
  } else {
    result.warnings.emplace_back(
        "the shards proved unsafe in single precision, so the whole was run again in double");
  }
  result.indices_requested = start.indices_requested;
  result.scenario = start.scenario;
  return result;
}

}  // namespace

ShardNumber read_shard_number(const std::string& text) {
  ShardNumber share{0, 0};
  const char* end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, share.number).ptr;
  const bool whole = slash != end && *slash == '/' && std::from_chars(slash + 1, end, share.count).ptr == end;
  if (whole && share.number >= 1 && share.number <= share.count && share.count <= kMostShards) return share;
  throw InputError(quoted_text(text) + " is not a shard",
                   fmt::format("write I/N, as in 3/8, with I from 1 to N and N at most {}", kMostShards),
                   {"--shard"});
}

Shard run_shard(Prepared prepared, ShardNumber share, Engine& engine, const Observer& observer) {
  if (prepared.options.tolerance)
    throw InputError("a shard cannot know when a tolerance is reached", "give --samples in place of the tolerance",
                     {"--shard"});
  Shard shard{.share = share,
              .keep = std::exchange(prepared.options.keep, 0),
              .may_widen = prepared.options.precision == PrecisionChoice::kAuto};
  Recorder recorder(shard);
  prepared.options.exchange = &recorder;
  prepared.options.work_factor = 1 / static_cast<double>(share.count);
  Result partial = run(prepared, engine, observer);
  shard.start.samples = partial.samples;
  shard.start.draws = std::move(partial.draws);
  return shard;
}

Stored merge(const std::vector<std::string>& paths, Engine& engine, const Observer& observer) {
  ShardChecklist checklist;
  std::vector<Shard> shards;
  std::optional<Batch> whole;
  for (const std::string& path : paths) {
    Stored found = read_stored(path);
    if (Shard* shard = std::get_if<Shard>(&found)) {
      checklist.admit(path, shard->share, traits_of(*shard));
      if (!shards.empty()) shard->start.draws.clear();
      shards.push_back(std::move(*shard));
      continue;
    }
    Batch* batch = std::get_if<Batch>(&found);
    if (batch == nullptr || !batch->share)
      throw InputError("this is a whole result, not a shard", "shards are written with --shard I/N", {path});
    checklist.admit(path, *batch->share,
                    {{"kind", "batch"}, {"table, scenario or options", std::to_string(batch->identity)}});
    std::vector<BatchRow> rows = std::move(batch->rows);
    if (!whole) whole = std::move(*batch);
    std::ranges::move(rows, std::back_inserter(whole->rows));
  }
  checklist.require_all();
  if (!whole) return merge_runs(std::move(shards), paths, engine, observer);
  whole->share.reset();
  std::ranges::sort(whole->rows, {}, &BatchRow::line);
  return std::move(*whole);
}

}  // namespace giveortake

#include <fmt/format.h>

#include "host/analyses/analysis.hpp"
#include "host/analyses/shard.hpp"
#include "host/results/checksum.hpp"
#include "host/storage/storage.hpp"

namespace giveortake {
namespace {

using Traits = std::map<std::string, std::string>;

/// What the shards of one run must agree on, by the words for it.
Traits traits_of(const Shard& shard) {
  Traits traits{{"kind", "run"},
                {"scenario", shard.start.scenario},
                {"version", shard.start.version},
                {"--keep", std::to_string(shard.keep)},
                {"bins", std::to_string(shard.plans)}};
  for (const auto& [option, text] : shard.start.settings) traits["--" + replaced(option, "_", "-")] = text;
  Checksum draws;
  if (shard.start.draws) {
    for (const Draws::Column& column : shard.start.draws->columns)
      draws.add(column.input).add(bytes_of(column.values));
  }
  traits["--draws"] = std::to_string(draws.value());
  return traits;
}

/// Checks each shard against those before it.
class ShardChecklist {
 public:
  void admit(const std::string& path, ShardNumber shard, Traits traits) {
    traits["number of shards"] = std::to_string(shard.count);
    if (paths_.empty()) first_ = {path, traits};
    Texts differing;
    for (const auto& [name, value] : traits) {
      if (first_.second[name] != value) differing.push_back(name);
    }
    if (differing.size() > 1) std::erase(differing, "bins");  // they follow from the rest
    if (!differing.empty())
      throw InputError(fmt::format("it differs from {} in its {}", quoted_text(first_.first), listed(differing)),
                       kRunAlike, {path});
    if (const auto [entry, is_new] = paths_.emplace(shard.number, path); !is_new) {
      throw InputError(
          fmt::format("shard {} is repeated: {} is the same one", shard.number, quoted_text(entry->second)),
          "give each shard once", {path});
    }
    count_ = std::min(shard.count, ShardNumber::kMost);
  }

  void require_all() const {
    constexpr std::size_t kMostNamed = 40;
    Texts missing;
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

}  // namespace

AnswerPtr merge(const Texts& paths, Engine& engine, const Observer& observer) {
  ShardChecklist checklist;
  std::vector<Shard> shards;
  std::optional<Batch> whole;
  for (const std::string& path : paths) {
    const AnswerPtr found = read_stored(path).answer;
    if (auto* shard = found->as<Shard>()) {
      checklist.admit(path, shard->shard, traits_of(*shard));
      if (!shards.empty()) shard->start.draws.reset();
      shards.push_back(std::move(*shard));
      continue;
    }
    auto* batch = found->as<Batch>();
    if (batch == nullptr || !batch->shard)
      throw InputError("this is a whole result, not a shard", "shards are written with --shard I/N", {path});
    checklist.admit(path, *batch->shard,
                    {{"kind", "batch"}, {"table, scenario or options", std::to_string(batch->identity)}});
    if (!whole) {
      whole = std::move(*batch);
      continue;
    }
    for (const BatchRow& row : batch->rows) whole->rows.push_back(row);
  }
  checklist.require_all();
  if (!whole) return answer_of(merge_runs(std::move(shards), paths, engine, observer));
  whole->shard.reset();
  whole->rows.sort_by(&BatchRow::line);
  return answer_of(std::move(*whole));
}

}  // namespace giveortake

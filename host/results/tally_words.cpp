#include "host/results/tally_words.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace giveortake {
namespace {

class WordReader {
 public:
  explicit WordReader(std::span<const std::uint64_t> words) : rest_(words) {}

  std::uint64_t next() {
    if (rest_.empty()) throw std::out_of_range("too few words");
    return std::exchange(rest_, rest_.subspan(1)).front();
  }

  [[nodiscard]] bool is_done() const { return rest_.empty(); }

  /// Never more than the words that are left, so a damaged length cannot exhaust memory.
  std::size_t length() {
    const std::uint64_t count = next();
    if (count > rest_.size()) throw std::out_of_range("too few words");
    return count;
  }

  template <class Number>
  void read(std::vector<Number>& list) {
    list.resize(length());
    for (Number& value : list) value = std::bit_cast<Number>(next());
  }

 private:
  std::span<const std::uint64_t> rest_;
};

}  // namespace

std::vector<std::uint64_t> words_of(std::span<const Tally> tallies) {
  std::vector<std::uint64_t> words{tallies.size()};
  const auto add = [&](const auto& list) {
    words.push_back(list.size());
    for (const auto value : list) words.push_back(std::bit_cast<std::uint64_t>(value));
  };
  for (const Tally& tally : tallies) {
    for (const auto* list : {&tally.extremes.lowest, &tally.extremes.highest, &tally.extremes.first_invalid})
      add(*list);
    words.push_back(tally.replicates.size());
    for (const Tally::Replicate& replicate : tally.replicates) {
      add(replicate.counts);
      words.push_back(replicate.sums.subtrees().size());
      for (const auto& [first_chunk, subtree] : replicate.sums.subtrees()) {
        words.insert(words.end(), {first_chunk, subtree.level});
        add(subtree.sums);
      }
    }
  }
  for (const Tally& tally : tallies) add(tally.first_passed.ascending());
  return words;
}

std::vector<Tally> tallies_from(std::span<const std::uint64_t> words) {
  constexpr std::uint64_t kHighestLevel = 48;
  WordReader reader(words);
  std::vector<Tally> tallies(reader.length());
  for (Tally& tally : tallies) {
    for (auto* list : {&tally.extremes.lowest, &tally.extremes.highest, &tally.extremes.first_invalid})
      reader.read(*list);
    tally.replicates.resize(reader.length());
    for (Tally::Replicate& replicate : tally.replicates) {
      reader.read(replicate.counts);
      std::size_t sums = 0;
      for (std::size_t left = reader.length(); left > 0; --left) {
        const std::uint64_t first_chunk = reader.next();
        SumTree::Subtree subtree{static_cast<std::uint32_t>(std::min(reader.next(), kHighestLevel))};
        reader.read(subtree.sums);
        if (const std::size_t before = std::exchange(sums, subtree.sums.size()); before != 0 && before != sums)
          throw std::out_of_range("uneven sums");
        replicate.sums.add(first_chunk, std::move(subtree));
      }
    }
  }
  for (Tally& tally : tallies) {
    std::vector<std::uint64_t> passed;
    if (!reader.is_done()) reader.read(passed);  // a file may end before these lists
    tally.first_passed = LeastNumbers(passed.size());
    tally.first_passed.add(passed);
  }
  return tallies;
}

bool same_shape(const Tally& a, const Tally& b, std::size_t sums) {
  const auto has_sums = [&](const Tally::Replicate& replicate) {
    return std::ranges::all_of(replicate.sums.subtrees(),
                               [&](const auto& entry) { return entry.second.sums.size() == sums; });
  };
  return a.extremes.lowest.size() == b.extremes.lowest.size() &&
         a.extremes.highest.size() == b.extremes.highest.size() &&
         a.extremes.first_invalid.size() == b.extremes.first_invalid.size() &&
         std::ranges::equal(a.replicates, b.replicates, [&](const auto& x, const auto& y) {
           return x.counts.size() == y.counts.size() && has_sums(x) && has_sums(y);
         });
}

}  // namespace giveortake

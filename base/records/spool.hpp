#pragma once

#include "base/records/schema.hpp"
#include "base/scratch_file.hpp"

namespace giveortake {

// A record as bytes, which only this build of the program can read back.
void pack(Ref record, std::string& bytes);
void unpack(std::string_view& bytes, Ref record);

/// A list of records that is kept in a scratch file, at 16 bytes of memory each. Reading one makes a copy.
template <class Record>
class Spool {
 public:
  struct Iterator {
    const Spool* spool;
    std::size_t position;

    Record operator*() const { return spool->at(position); }
    void operator++() { ++position; }
    bool operator==(const Iterator&) const = default;
  };

  [[nodiscard]] std::size_t size() const { return extents_.size(); }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }
  void clear() { *this = {}; }

  void push_back(const Record& record) {
    std::string bytes;
    pack(ref_to(record), bytes);
    extents_.push_back({file_->size(), bytes.size()});
    file_->append(bytes);
  }

  [[nodiscard]] Record at(std::size_t position) const {
    std::string bytes(extents_.at(position).size, '\0');
    file_->read(extents_[position].start, bytes);
    std::string_view rest = bytes;
    Record record;
    unpack(rest, ref_to(record));
    return record;
  }

  void sort_by(std::uint64_t Record::*key) {
    std::vector<std::pair<std::uint64_t, Extent>> order;
    for (std::size_t i = 0; i < size(); ++i) order.emplace_back(at(i).*key, extents_[i]);
    std::stable_sort(order.begin(), order.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (std::size_t i = 0; i < size(); ++i) extents_[i] = order[i].second;
  }

 private:
  struct Extent {
    std::uint64_t start;
    std::uint64_t size;
  };

  std::shared_ptr<ScratchFile> file_ = std::make_shared<ScratchFile>();  // copies share it, since it only grows
  std::vector<Extent> extents_;
};

template <class Record>
Schema describe(const Spool<Record>* /*type*/) {
  return describe_list<Spool<Record>, Record>(Schema::Kind::kRows);
}

}  // namespace giveortake

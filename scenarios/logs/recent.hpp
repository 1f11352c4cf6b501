#pragma once

#include <functional>
#include <string>
#include <unordered_map>

namespace giveortake {

/// Entries by name, in bounded memory. One that is not asked for while kBatch others are is settled and forgotten.
template <class Entry>
class Recent {
 public:
  static constexpr std::size_t kBatch = 50'000;
  using Batch = std::unordered_map<std::string, Entry>;

  explicit Recent(std::function<void(Batch&)> settle) : settle_(std::move(settle)) {}

  /// The reference holds until the next call.
  Entry& operator[](const std::string& name) {
    if (const auto found = newer_.find(name); found != newer_.end()) return found->second;
    auto earlier = older_.extract(name);
    if (newer_.size() == kBatch) {
      settle_(older_);
      older_.clear();
      std::swap(older_, newer_);
    }
    return earlier ? newer_.insert(std::move(earlier)).position->second : newer_[name];
  }

  void settle_all() {
    newer_.merge(older_);
    settle_(newer_);
    newer_.clear();
  }

 private:
  std::function<void(Batch&)> settle_;
  Batch newer_;
  Batch older_;
};

}  // namespace giveortake

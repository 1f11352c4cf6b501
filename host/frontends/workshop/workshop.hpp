#pragma once

#include <map>
#include <mutex>

#include "host/analyses/run.hpp"

namespace giveortake {

/// Answers the workshop's requests, from the catalogue and one scenario held in memory. It never touches the disk.
class Workshop {
 public:
  static constexpr std::uint64_t kMostSamples = 20'000'000;
  static constexpr int kMostWaiting = 4;

  using Query = std::multimap<std::string, std::string>;
  struct Reply {
    int status;
    std::string type;
    std::string body;
  };

  /// `own` is the user's scenario, standing alone. `settings` apply to every run.
  Workshop(std::optional<Document> own, Settings settings);

  /// Any thread may call it. Work is done one request at a time, and a draft interrupts a refinement.
  Reply answer(const std::string& path, const Query& query);

 private:
  [[nodiscard]] Request request_for(const Query& query) const;
  [[nodiscard]] Reply menus() const;
  Reply work(const std::string& path, const Query& query, const Observer& observer);
  Reply view(Request request, bool draft, const Observer& observer);
  Reply all_runs(const Request& request, const Observer& observer);

  std::optional<Document> own_;
  Settings settings_;
  std::atomic<int> waiting_ = 0;
  std::atomic<bool> draft_is_waiting_ = false;
  std::mutex turn_;  // guards what follows
  Engine engine_;
  std::pair<std::string, Reply> last_runs_;  // by price
};

}  // namespace giveortake

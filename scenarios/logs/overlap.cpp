#include "scenarios/logs/overlap.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <tuple>

namespace giveortake {
namespace {

/// Those of `group` are in order of their starts, and leave no gap.
void share_out(std::span<const Tracked> trackers, std::span<const std::size_t> group, std::vector<double>& shares) {
  std::priority_queue<std::pair<double, std::size_t>> by_power;
  double now = trackers[group[0]].start;
  for (std::size_t next = 0; next < group.size() || !by_power.empty();) {
    for (; next < group.size() && trackers[group[next]].start <= now; ++next) {
      const Tracked& one = trackers[group[next]];
      by_power.emplace(one.energy / (one.end - one.start), group[next]);
      shares[group[next]] = 0;
    }
    const Tracked& top = trackers[by_power.top().second];
    const double until = next < group.size() ? std::min(top.end, trackers[group[next]].start) : top.end;
    if (until > now) shares[by_power.top().second] += (until - now) / (top.end - top.start);
    now = std::max(now, until);
    if (top.end <= now) by_power.pop();
  }
}

}  // namespace

std::vector<double> shares_counted_once(std::span<const Tracked> trackers) {
  std::vector<std::size_t> order(trackers.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return !(trackers[i].end - trackers[i].start > kTimeLeeway); });
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::tuple(trackers[i].machine, trackers[i].start); });
  std::vector<double> shares(trackers.size(), 1);
  for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
    const std::size_t machine = trackers[order[first]].machine;
    double end = trackers[order[first]].end;
    for (last = first + 1; last < order.size(); ++last) {
      const Tracked& next = trackers[order[last]];
      if (next.machine != machine || next.start >= end - kTimeLeeway) break;
      end = std::max(end, next.end);
    }
    if (last - first > 1) share_out(trackers, std::span(order).subspan(first, last - first), shares);
  }
  return shares;
}

}  // namespace giveortake

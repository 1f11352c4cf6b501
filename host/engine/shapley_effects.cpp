// The worth of a set of inputs is the variance expected to remain when all the others are known (Song, Nelson and
// Staum 2016): half the mean squared change in the output when that set alone is drawn again.
#include "host/engine/shapley_effects.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

namespace giveortake {
namespace {

/// Some sets of players, and what each player adds in going from one of them to another.
struct Game {
  struct Step {
    std::size_t player;
    std::size_t without;
    std::size_t with;
    double weight;
  };
  std::vector<std::vector<bool>> coalitions;
  std::vector<Step> steps;
};

Game every_subset(std::size_t players) {
  Game game;
  for (std::size_t mask = 0; mask < std::size_t{1} << players; ++mask) {
    std::vector<bool>& members = game.coalitions.emplace_back(players);
    // The share of all orders in which exactly this set comes before a given player.
    double weight = 1 / static_cast<double>(players);
    for (int k = 1; k <= std::popcount(mask) && k < static_cast<int>(players); ++k)
      weight *= k / (static_cast<double>(players) - k);
    for (std::size_t player = 0; player < players; ++player) {
      members[player] = (mask >> player & 1) != 0;
      if (!members[player]) game.steps.push_back({player, mask, mask | std::size_t{1} << player, weight});
    }
  }
  return game;
}

/// A random order and its reverse, which together are exact wherever inputs interact only in pairs.
Game antithetic_orders(std::size_t players, std::uint64_t seed) {
  std::vector<std::size_t> order(players);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t player) { return philox::bits(seed, stream_id("/order"), 0, player); });
  Game game;
  for (int turn = 0; turn < 2; ++turn, std::ranges::reverse(order)) {
    std::vector<bool> members(players);
    game.coalitions.push_back(members);
    for (const std::size_t player : order) {
      members[player] = true;
      game.steps.push_back({player, game.coalitions.size() - 1, game.coalitions.size(), 0.5});
      game.coalitions.push_back(members);
    }
  }
  return game;
}

class Estimator {
 public:
  Estimator(const FittedModel& fitted, std::span<const Target> targets)
      : fitted_(fitted),
        targets_(targets),
        players_(players_of(fitted.model)),
        gains_(targets.size(), std::vector<Series>(players_.size())) {}

  void run(const Sampling& sampling, const Control& control) {
    if (players_.size() <= kMostPlayersEnumerated) return play(every_subset(players_.size()), sampling, control);
    // Each batch has an order and draws of its own, so the batches' spread covers both kinds of error.
    constexpr std::uint64_t kSamplesPerOrder = 256;
    constexpr std::uint64_t kMostOrders = 512;
    const std::uint64_t batches =
        std::clamp<std::uint64_t>(sampling.samples / kSamplesPerOrder, kReplicates, kMostOrders);
    for (std::uint64_t batch = 0; batch < batches; ++batch) {
      const std::uint64_t seed = philox::bits(sampling.seed, stream_id("/batch"), 0, batch);
      const auto done = [&](std::uint64_t count) {
        return static_cast<double>(count) / static_cast<double>(batches);
      };
      play(antithetic_orders(players_.size(), seed), {sampling.sampler, seed, (sampling.samples + batch) / batches},
           control.part(done(batch), done(batch + 1)));
    }
  }

  /// The players' gains add up to the whole variance, so the effects add up to 1.
  void report(std::size_t target, std::uint64_t samples, Sensitivity& result) const {
    Series whole(gains_[target][0].size());
    for (const Series& gain : gains_[target]) std::ranges::transform(whole, gain, whole.begin(), std::plus{});
    // The gains are of squared differences, which have twice the variance.
    const Series doubled_counts(whole.size(), 2 * static_cast<double>(samples) / static_cast<double>(whole.size()));
    const auto ratio = [](std::span<const double> totals) { return totals[0] / totals[1]; };
    result.variance = jackknife(std::array<const Series*, 2>{&whole, &doubled_counts}, ratio);
    for (std::size_t player = 0; player < players_.size(); ++player) {
      const std::array<const Series*, 2> series{&gains_[target][player], &whole};
      result.shapley.emplace_back(players_[player].name, jackknife(series, ratio));
    }
  }

 private:
  [[nodiscard]] PickFreezeGraph::Subset inputs_of(const std::vector<bool>& members) const {
    PickFreezeGraph::Subset inputs(fitted_.model.inputs.size());
    for (std::size_t player = 0; player < members.size(); ++player) {
      for (const std::size_t input : players_[player].inputs) inputs[input] = members[player];
    }
    return inputs;
  }

  /// Appends a gain for each of the sampling's replicates.
  void play(const Game& game, const Sampling& sampling, const Control& control) {
    const PickFreezeGraph::Subset none(fitted_.model.inputs.size());
    std::vector<std::vector<std::optional<std::size_t>>> squares;  // for each coalition, for each target
    const auto add = [&](PickFreezeGraph& pass, std::size_t coalition) {
      auto& numbers = squares.emplace_back();
      for (const std::optional<NodeId>& change : pass.difference(inputs_of(game.coalitions[coalition]), none)) {
        numbers.push_back(change ? std::optional(pass.moments(*change) + 1) : std::nullopt);
      }
    };
    const std::vector<Series> sums = run_passes(fitted_, targets_, sampling, game.coalitions.size(), add, control);

    for (std::size_t t = 0; t < targets_.size(); ++t) {
      for (std::uint32_t r = 0; r < sampling.replicates; ++r) {
        const auto worth = [&](std::size_t coalition) {
          return squares[coalition][t] ? sums[*squares[coalition][t]][r] : 0;
        };
        for (Series& gain : gains_[t]) gain.push_back(0);
        for (const Game::Step& step : game.steps)
          gains_[t][step.player].back() += step.weight * (worth(step.with) - worth(step.without));
      }
    }
  }

  const FittedModel& fitted_;
  std::span<const Target> targets_;
  std::vector<Player> players_;
  std::vector<std::vector<Series>> gains_;  // for each target, for each player
};

}  // namespace

std::vector<Player> players_of(const Model& model) {
  std::vector<Player> players;
  for (const Source& source : model.sources) {
    if (!source.copula) {
      players.push_back({source.name, source.inputs});
      continue;
    }
    players.insert(players.end(), source.members.begin(), source.members.end());
  }
  return players;
}

void estimate_shapley_effects(const FittedModel& fitted, std::span<const Target> targets, const Sampling& sampling,
                              const Control& control, std::span<Sensitivity> results) {
  Estimator estimator(fitted, targets);
  estimator.run(sampling, control);
  for (std::size_t t = 0; t < targets.size(); ++t) estimator.report(t, sampling.samples, results[t]);
}

}  // namespace giveortake

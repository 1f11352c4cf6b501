// Saltelli's first-order and Jansen's total estimators; docs/methods.md derives the one for pairs.
#include "host/engine/sobol_indices.hpp"

#include <algorithm>
#include <utility>

#include "base/invariant.hpp"

namespace giveortake {
namespace {

using Subset = PickFreezeGraph::Subset;
using Totals = std::span<const double>;

/// A source or a group.
struct Factor {
  std::string name;
  Subset inputs;
};

std::vector<Factor> factors_of(const Model& model) {
  std::vector<Factor> factors;
  const auto add = [&](const std::string& name, const std::vector<std::size_t>& sources) {
    factors.push_back({name, Subset(model.inputs.size())});
    for (const std::size_t source : sources) {
      for (const std::size_t input : model.sources[source].inputs) factors.back().inputs[input] = true;
    }
  };
  for (std::size_t source = 0; source < model.sources.size(); ++source) add(model.sources[source].name, {source});
  for (const SourceGroup& group : model.groups) add(group.name, group.sources);
  return factors;
}

Subset complement(Subset subset) {
  subset.flip();
  return subset;
}

/// The numbers of the sums behind one index of one target. None means that the index is exactly 0.
using Sums = std::vector<std::size_t>;

/// The means over the base samples that every index of a target needs, in the order of their sums.
enum VarianceTerm { kCount, kOfA, kOfASquared, kOfB, kOfBSquared, kVarianceTerms };
/// Those of one factor, with d = f(A with the factor from B) - f(A).
enum FactorTerm { kChange, kChangeSquared, kBTimesChange };

/// The pilot's centre is only near the mean; the mean of d corrects for the rest exactly.
double first_order_variance(Totals means, double mean) { return means[kBTimesChange] - mean * means[kChange]; }
double total_variance(Totals means, double /*mean*/) { return means[kChangeSquared] / 2; }
double pair_variance(Totals both_ways, double /*mean*/) { return (both_ways.front() + both_ways.back()) / 2; }

class Estimator {
 public:
  Estimator(const FittedModel& fitted, std::span<const Target> targets, bool pairs)
      : fitted_(fitted),
        targets_(targets),
        factors_(factors_of(fitted.model)),
        none_(fitted.model.inputs.size()),
        all_(complement(none_)) {
    for (std::size_t i = 0; pairs && i < fitted.model.sources.size(); ++i) {
      for (std::size_t j = i + 1; j < fitted.model.sources.size(); ++j) pairs_.emplace_back(i, j);
    }
  }

  void run(const Sampling& sampling, const Control& control, std::span<Sensitivity> results) {
    const auto add = [&](PickFreezeGraph& pass, std::size_t item) {
      if (item == 0) add_variance(pass);
      sums_.push_back(item < factors_.size() ? add_factor(pass, factors_[item])
                                             : add_pair(pass, pairs_[item - factors_.size()]));
    };
    series_ = run_passes(fitted_, targets_, sampling, factors_.size() + pairs_.size(), add, control);
    const Layout layout = Layout::whole(sampling.samples, sampling.replicates);
    for (std::uint32_t r = 0; r < layout.replicates; ++r)
      counts_.push_back(static_cast<double>(layout.samples_of(r)));
    for (std::size_t t = 0; t < targets_.size(); ++t) report(t, results[t]);
  }

 private:
  void add_variance(PickFreezeGraph& pass) {
    const std::vector<NodeId> a = pass.centred(none_);
    const std::vector<NodeId> b = pass.centred(all_);
    for (std::size_t t = 0; t < targets_.size(); ++t) {
      const std::size_t of_a = pass.moments(a[t]);
      const std::size_t of_b = pass.moments(b[t]);
      variance_sums_.push_back({of_a, of_a + 1, of_b, of_b + 1});
    }
  }

  /// A sum for each FactorTerm.
  std::vector<Sums> add_factor(PickFreezeGraph& pass, const Factor& factor) {
    const std::vector<NodeId> b = pass.centred(all_);
    const auto change = pass.difference(factor.inputs, none_);
    std::vector<Sums> sums(targets_.size());
    for (std::size_t t = 0; t < sums.size(); ++t) {
      if (!change[t]) continue;
      const std::size_t moments = pass.moments(*change[t]);
      sums[t] = {moments, moments + 1, pass.products(b[t], *change[t])};
    }
    return sums;
  }

  /// One member's change from A times the other's change from B, both ways round.
  std::vector<Sums> add_pair(PickFreezeGraph& pass, std::pair<std::size_t, std::size_t> pair) {
    std::vector<Sums> sums(targets_.size());
    for (int turn = 0; turn < 2; ++turn, std::swap(pair.first, pair.second)) {
      const auto from_a = pass.difference(factors_[pair.first].inputs, none_);
      const auto from_b = pass.difference(complement(factors_[pair.second].inputs), all_);
      for (std::size_t t = 0; t < sums.size(); ++t) {
        if (from_a[t] && from_b[t]) sums[t].push_back(pass.products(*from_a[t], *from_b[t]));
      }
    }
    return sums;
  }

  /// `partial` gives a part of the variance from the means of `sums` and the target's own mean.
  Index index_of(std::size_t target, const Sums& sums, double (*partial)(Totals means, double mean)) const {
    if (sums.empty()) return Index::zero();
    return estimate(target, sums,
                    [&](Totals means, double mean, double variance) { return partial(means, mean) / variance; });
  }

  template <class Statistic>
  Index estimate(std::size_t target, const Sums& sums, Statistic statistic) const {
    invariant(variance_sums_[target].size() + 1 == kVarianceTerms, "each term of the variance has a sum");
    std::vector<const Series*> series{&counts_};
    for (const Sums* list : {&variance_sums_[target], &sums}) {
      for (const std::size_t number : *list) series.push_back(&series_[number]);
    }
    std::vector<double> means(series.size());
    return jackknife(series, [&](Totals totals) {
      std::ranges::transform(totals, means.begin(), [&](double total) { return total / totals[kCount]; });
      const double mean = (means[kOfA] + means[kOfB]) / 2;
      const double variance = (means[kOfASquared] + means[kOfBSquared]) / 2 - mean * mean;
      return statistic(Totals(means).subspan(kVarianceTerms), mean, variance);
    });
  }

  void report(std::size_t t, Sensitivity& result) const {
    result.variance = estimate(t, {}, [](Totals, double, double variance) { return variance; });
    for (std::size_t f = 0; f < factors_.size(); ++f) {
      result.first.emplace_back(factors_[f].name, index_of(t, sums_[f][t], first_order_variance));
      result.total.emplace_back(factors_[f].name, index_of(t, sums_[f][t], total_variance));
    }
    for (std::size_t p = 0; p < pairs_.size(); ++p) {
      result.second.emplace_back(NamePair(factors_[pairs_[p].first].name, factors_[pairs_[p].second].name),
                                 index_of(t, sums_[factors_.size() + p][t], pair_variance));
    }
  }

  const FittedModel& fitted_;
  std::span<const Target> targets_;
  std::vector<Factor> factors_;
  std::vector<std::pair<std::size_t, std::size_t>> pairs_;
  Subset none_;
  Subset all_;
  std::vector<Sums> variance_sums_;      // for each target
  std::vector<std::vector<Sums>> sums_;  // for each factor and then each pair, for each target
  std::vector<Series> series_;
  Series counts_;
};

}  // namespace

void estimate_sobol_indices(const FittedModel& fitted, std::span<const Target> targets, const Sampling& sampling,
                            bool pairs, const Control& control, std::span<Sensitivity> results) {
  Estimator(fitted, targets, pairs).run(sampling, control, results);
}

}  // namespace giveortake

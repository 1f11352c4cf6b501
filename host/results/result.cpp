#include "host/results/result.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace giveortake {

std::vector<Index> Sensitivity::every_index() const {
  std::vector<Index> all;
  for (const Named<Index>* list : {&first, &total, &shapley}) {
    for (const auto& [name, index] : *list) all.push_back(index);
  }
  for (const auto& [pair, index] : second) all.push_back(index);
  return all;
}

BinnedDistribution OutputResult::distribution() const {
  if (!bins.counts.empty() || !histogram.is_whole() || std::isnan(min)) return BinnedDistribution(bins);
  std::vector<std::pair<double, double>> points{{min, 0}};  // each a value, and the share below it
  const double all = std::accumulate(histogram.counts.begin(), histogram.counts.end(), 0.0);
  double below = 0;
  for (std::size_t bin = 0; bin < Histogram::kBins; ++bin)
    points.emplace_back(histogram.edges[bin + 1], (below += static_cast<double>(histogram.counts[bin])) / all);
  for (const auto& [level, value] : quantiles) points.emplace_back(value, level);
  std::ranges::sort(points);
  Bins rough;
  below = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto [value, share] = points[i];
    if (share > below) rough.add({points[i - 1].first, value}, share - below);
    below = std::max(below, share);
  }
  return BinnedDistribution(rough);
}

Named<std::string> Result::factors() const {
  Named<std::string> found;
  std::set<std::string> seen;
  for (const auto& [name, input] : inputs) {
    const std::string& drawn_as = input.shared_as.empty() ? name : input.shared_as;
    if (input.uncertain && seen.insert(drawn_as).second) found.emplace_back(drawn_as, "input");
  }
  for (const auto& [output_name, output] : outputs) {
    if (!output.sensitivity) continue;
    for (const Named<Index>* list : {&output.sensitivity->first, &output.sensitivity->shapley}) {
      for (const auto& [name, index] : *list) {
        if (seen.insert(name).second)
          found.emplace_back(name, std::ranges::count(groups, name) > 0 ? "group" : "block");
      }
    }
  }
  return found;
}

std::string Result::label_of(const std::string& output) const {
  const std::string label = outputs[output].label_or(output);
  const auto reads_alike = [&](const auto& other) {
    return other.first != output && other.second.label_or(other.first) == label;
  };
  const auto was_set_alike = [&](const auto& input) {
    return input.second.used && input.second.label == label && std::ranges::count(changed, input.first) > 0;
  };
  const bool is_shared = std::ranges::any_of(outputs, reads_alike) || std::ranges::any_of(inputs, was_set_alike);
  return is_shared && label != output ? label + ", " + output : label;
}

ScopeResult Result::scope_of(const OutputResult& output) const {
  ScopeResult scope = scopes.find(output.scope) != nullptr ? scopes[output.scope] : ScopeResult{};
  if (scope.title.empty()) scope.title = output.scope;
  return scope;
}

std::vector<std::string> Result::scopes_in_order() const {
  std::vector<std::string> names;
  for (const bool with_headline : {true, false}) {
    for (const auto& [name, output] : outputs) {
      if (output.headline.has_value() == with_headline && std::ranges::count(names, output.scope) == 0)
        names.push_back(output.scope);
    }
  }
  return names;
}

std::string Result::leading_output() const {
  if (outputs.empty()) throw std::out_of_range("the result has no outputs");
  const auto rank = [&](const auto& entry) {
    const bool is_one_side = comparison && entry.first.find('.') != std::string::npos;
    const OutputResult& output = entry.second;
    const bool extends_evidence = std::ranges::any_of(
        outputs, [&](const auto& other) { return other.second.stated && other.second.counterpart == entry.first; });
    return std::tuple(is_one_side, output.stated, !output.headline, !extends_evidence, output.constant,
                      output.prior && !output.prior->informed);
  };
  return std::ranges::min_element(outputs, {}, rank)->first;
}

}  // namespace giveortake

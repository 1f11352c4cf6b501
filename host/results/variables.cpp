#include "host/results/variables.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace giveortake {
namespace {

using IndexList = Named<Index> Sensitivity::*;

/// Uncertain inputs first, then the blocks and groups that indices are given for.
std::vector<std::string> input_names(const Result& result) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const auto& [name, input] : result.inputs) {
    const std::string& drawn_as = input.shared_as.empty() ? name : input.shared_as;
    if (input.uncertain && seen.insert(drawn_as).second) names.push_back(drawn_as);
  }
  for (const auto& [output_name, output] : result.outputs) {
    if (!output.sensitivity) continue;
    for (const IndexList list : {&Sensitivity::first, &Sensitivity::shapley}) {
      for (const auto& [name, index] : *output.sensitivity.*list) {
        if (seen.insert(name).second) names.push_back(name);
      }
    }
  }
  return names;
}

class Tables {
 public:
  explicit Tables(const Result& result) : result_(result), inputs_(input_names(result)) {
    for (const std::string& name : inputs_) positions_.emplace(name, positions_.size());
  }

  std::vector<Variable> build() {
    std::vector<std::string> outputs;
    for (const auto& [name, output] : result_.outputs) outputs.push_back(name);
    all_.push_back({"output", {"output"}, "reported outputs", outputs});
    all_.push_back({"input", {"input"}, "uncertain inputs, correlated blocks (a+b) and groups", inputs_});
    all_.push_back({"level",
                    {"level"},
                    "probability below a quantile",
                    std::vector(kQuantileLevels.begin(), kQuantileLevels.end())});
    if (has("pairs")) all_.push_back({"input_2", {"input_2"}, "the second member of a pair", inputs_});
    add_summaries();
    add_indices("first_order", "first-order Sobol index", &Sensitivity::first);
    add_indices("total_order", "total Sobol index", &Sensitivity::total);
    if (has("pairs"))
      add_indices("second_order", "Sobol index of the pair's interaction alone", &Sensitivity::second);
    if (has("shapley")) add_indices("shapley", "Shapley effect", &Sensitivity::shapley);
    add_tornado("tornado_low", "output with the input at its 5% point and the rest at their medians", &Ends::low);
    add_tornado("tornado_high", "output with the input at its 95% point and the rest at their medians",
                &Ends::high);
    return std::move(all_);
  }

 private:
  [[nodiscard]] bool has(const char* analysis) const { return std::ranges::count(result_.analyses, analysis) > 0; }

  /// `get` gives each output's value, or its row of values.
  template <class Get>
  void add(const std::string& name, std::vector<std::string> dimensions, const std::string& meaning, Get get) {
    using Got = std::remove_cvref_t<std::invoke_result_t<Get, const OutputResult&>>;
    constexpr bool kSingle = std::is_arithmetic_v<Got> || std::is_same_v<Got, std::string>;
    std::conditional_t<kSingle, std::vector<Got>, Got> values;
    for (const auto& entry : result_.outputs) {
      const Got got = std::invoke(get, entry.second);
      if constexpr (kSingle) {
        values.push_back(got);
      } else {
        values.insert(values.end(), got.begin(), got.end());
      }
    }
    dimensions.insert(dimensions.begin(), "output");
    all_.push_back({name, std::move(dimensions), meaning, std::move(values)});
  }

  static std::vector<double> in_order(const Named<double>& named) {
    std::vector<double> values;
    for (const auto& [name, value] : named) values.push_back(value);
    return values;
  }

  void add_summaries() {
    using Output = const OutputResult&;
    add("unit", {}, "unit of each output", &OutputResult::unit);
    add("label", {}, "label of each output", &OutputResult::label);
    add("scope", {}, "scope of each output", &OutputResult::scope);
    add("mean", {}, "mean", &OutputResult::mean);
    add("mean_error", {}, "Monte Carlo standard error of the mean", &OutputResult::mean_error);
    add("sd", {}, "standard deviation", &OutputResult::sd);
    add("min", {}, "least sample", &OutputResult::min);
    add("max", {}, "greatest sample", &OutputResult::max);
    add("invalid", {}, "samples that were not finite", &OutputResult::invalid);
    add("as_published", {}, "output at the published inputs", &OutputResult::as_published);
    add("headline", {}, "figure in the news",
        [](Output output) { return output.headline.value_or(Headline{}).value; });
    add("headline_share_below", {}, "share of samples below the headline",
        [](Output output) { return output.headline.value_or(Headline{}).share_below; });
    add("quantiles", {"level"}, "quantiles", [](Output output) { return in_order(output.quantiles); });
    add("quantile_errors", {"level"}, "Monte Carlo standard error of each quantile",
        [](Output output) { return in_order(output.quantile_errors); });
    add("histogram_counts", {"bin"}, "samples in each bin", [](Output output) { return output.histogram.counts; });
    add("histogram_edges", {"edge"}, "edges of the bins", [](Output output) { return output.histogram.edges; });
    add("histogram_scale", {}, "scale on which the inner bins are even",
        [](Output output) { return output.histogram.scale; });
    add("sensitivity_scale", {}, "whether indices are of the output or of its logarithm",
        [](Output output) { return output.sensitivity ? output.sensitivity->scale : ""; });
    add("at_medians", {}, "output with every input at its median", &OutputResult::at_medians);
  }

  [[nodiscard]] std::vector<double> index_row(const OutputResult& output, IndexList list,
                                              double Index::*part) const {
    const std::size_t size = inputs_.size();
    const bool of_pairs = list == &Sensitivity::second;
    std::vector<double> row(of_pairs ? size * size : size, kNaN);
    if (!output.sensitivity) return row;
    for (const auto& [key, index] : *output.sensitivity.*list) {
      const std::size_t comma = key.find(',');
      const std::size_t first = positions_.at(key.substr(0, comma));
      if (of_pairs) {
        const std::size_t second = positions_.at(key.substr(comma + 1));
        row[first * size + second] = row[second * size + first] = index.*part;
      } else {
        row[first] = index.*part;
      }
    }
    return row;
  }

  void add_indices(const std::string& name, const std::string& meaning, IndexList list) {
    std::vector<std::string> dimensions{"input"};
    if (list == &Sensitivity::second) dimensions.emplace_back("input_2");
    const auto of = [&](double Index::*part) {
      return [this, list, part](const OutputResult& output) { return index_row(output, list, part); };
    };
    add(name, dimensions, meaning, of(&Index::value));
    add(name + "_low", dimensions, "lower end of its 95% interval", of(&Index::low));
    add(name + "_high", dimensions, "upper end of its 95% interval", of(&Index::high));
  }

  void add_tornado(const std::string& name, const std::string& meaning, double Ends::*end) {
    add(name, {"input"}, meaning, [&](const OutputResult& output) {
      std::vector<double> row(inputs_.size(), kNaN);
      for (const auto& [input, ends] : output.tornado) row[positions_.at(input)] = ends.*end;
      return row;
    });
  }

  const Result& result_;
  std::vector<std::string> inputs_;
  std::map<std::string, std::size_t> positions_;
  std::vector<Variable> all_;
};

}  // namespace

std::vector<Variable> variables_of(const Result& result) {
  const auto is_whole = [](const auto& entry) {
    const OutputResult& output = entry.second;
    return output.histogram.counts.size() == Histogram::kBins &&
           output.histogram.edges.size() == Histogram::kBins + 1 &&
           output.quantiles.size() == kQuantileLevels.size();
  };
  if (result.outputs.empty() || !std::ranges::all_of(result.outputs, is_whole))
    throw std::out_of_range("the result is not whole");
  return Tables(result).build();
}

}  // namespace giveortake

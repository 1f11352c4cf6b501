#include "host/storage/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/results/variables.hpp"
#include "host/storage/result_file.hpp"

namespace giveortake {
namespace {

constexpr std::size_t kMostListed = 10;

/// For a result in single precision, on a processor that may round otherwise than the one that made it.
constexpr double kSingleTolerance = 1e-5;

/// In that case a sample or two may also cross the edge of a bin, which in a tail is a long way. This is how far
/// that moves any quantile, or a tenth of its Monte Carlo error if that is more.
double binning_leeway(const OutputResult& output, double samples) {
  double leeway = 0;
  for (std::size_t i = 0; i < kQuantileLevels.size(); ++i) {
    const double samples_per_error = std::sqrt(samples * kQuantileLevels[i] * (1 - kQuantileLevels[i]));
    leeway = std::fmax(leeway, output.quantile_errors.at(i).second * std::max(0.1, 2 / samples_per_error));
  }
  return leeway;
}

class Comparer {
 public:
  explicit Comparer(Verification& found) : found_(found) {}

  void compare(const Result& stored, const Result& again, const std::string& prefix) {
    prefix_ = prefix;
    rounds_otherwise_ = stored.precision == "single" && stored.processor != again.processor;
    tolerance_ = rounds_otherwise_ ? kSingleTolerance : Verification().tolerance;
    found_.tolerance = std::max(found_.tolerance, tolerance_);
    const std::vector<Variable> theirs = variables_of(stored);
    const std::vector<Variable> ours = variables_of(again);
    for (const Variable& variable : theirs) {
      const auto twin = std::ranges::find(ours, variable.name, &Variable::name);
      const auto size = [](const Variable& of) {
        return std::visit([](const auto& list) { return list.size(); }, of.values);
      };
      if (twin == ours.end() || size(*twin) != size(variable))
        return disagree("its outputs or inputs are not those of its scenario");
      std::visit(
          [&]<class Value>(const std::vector<Value>& values) {
            compare_array(stored, variable.name, values, std::get<std::vector<Value>>(twin->values));
          },
          variable.values);
    }
    for (const auto& [name, values] : stored.kept) {
      const std::vector<double>* twin = again.kept.find(name);
      if (twin == nullptr || twin->size() != values.size())
        return disagree("its kept samples are not those of its scenario");
      const OutputResult* output = stored.outputs.find(name);
      const double scale = output != nullptr
                               ? scale_of(*output)
                               : std::abs(stored.inputs[name].interval.high - stored.inputs[name].interval.low);
      for (std::size_t i = 0; i < values.size(); ++i)
        compare_figure("a kept sample of ", name, values[i], (*twin)[i], scale);
    }
  }

 private:
  static double scale_of(const OutputResult& output) { return std::fmax(std::abs(output.mean), output.sd); }

  [[nodiscard]] double scale_for(const std::string& array, const OutputResult& output, double samples) const {
    // A count that was interpolated may round the other way, and follows its edges if they move.
    const double counts = rounds_otherwise_ ? 2 + std::sqrt(samples) : 2;
    if (array == "histogram_counts") return counts / tolerance_;
    if (array == "headline_share_below" && rounds_otherwise_) return std::max(1.0, 2 / samples / tolerance_);
    if (array.find("_order") != std::string::npos || array.starts_with("shapley") ||
        array == "headline_share_below" || array == "invalid")
      return 1;
    const bool from_bins = array.starts_with("quantile") || array == "histogram_edges";
    return std::max(scale_of(output),
                    from_bins && rounds_otherwise_ ? binning_leeway(output, samples) / tolerance_ : 0);
  }

  void disagree(const std::string& how) {
    found_.agrees = false;
    if (found_.differences.size() < kMostListed) found_.differences.push_back(prefix_ + how);
  }

  void compare_figure(const std::string& what, const std::string& name, double stored, double again, double scale) {
    ++found_.figures;
    if (stored == again || (!std::isfinite(stored) && !std::isfinite(again))) return;
    const double difference = std::abs(stored - again) / std::fmax(scale, std::abs(stored));
    found_.largest_difference = std::fmax(found_.largest_difference, difference);
    if (!(difference <= tolerance_))
      disagree(fmt::format("{}'{}' is {} in the file, but {} now", what, name, stored, again));
  }

  template <class Value>
  void compare_array(const Result& stored, const std::string& name, const std::vector<Value>& values,
                     const std::vector<Value>& twins) {
    if constexpr (std::is_same_v<Value, std::string>) {
      if (values != twins) disagree("its '" + name + "' is not that of its scenario");
    } else if (name != "level") {
      const std::string what = name + " of ";
      for (std::size_t i = 0; i < values.size(); ++i) {
        const auto& [output_name, output] = stored.outputs.at(i * stored.outputs.size() / values.size());
        compare_figure(what, output_name, static_cast<double>(values[i]), static_cast<double>(twins[i]),
                       scale_for(name, output, static_cast<double>(stored.samples)));
      }
    }
  }

  Verification& found_;
  std::string prefix_;
  bool rounds_otherwise_ = false;
  double tolerance_ = 0;
};

}  // namespace

Verification verify(const std::string& path, const Settings& processor, Engine& engine, const Observer& observer) {
  Verification found;
  Stored stored;
  try {
    stored = read_stored(path);
  } catch (const Altered& error) {
    return {.agrees = false, .differences = {error.what()}};
  }
  const auto run_again = [&](const Result& result, const std::string& prefix) {
    Settings settings = processor;
    settings["keep"] = {std::to_string(result.kept.empty() ? 0 : result.kept.front().second.size())};
    const Result again =
        run(blaming({path}, "", [&] { return prepare_again(result, settings); }), engine, observer);
    found.stored_on = result.processor + ", version " + result.version;
    found.run_on = again.processor + ", version " + again.version;
    Comparer(found).compare(result, again, prefix);
  };
  if (const Shard* shard = std::get_if<Shard>(&stored)) throw only_a_shard(path, shard->share);
  if (const Result* result = std::get_if<Result>(&stored)) run_again(*result, "");
  if (const Batch* batch = std::get_if<Batch>(&stored)) {
    for (const BatchRow& row : batch->rows) {
      if (row.result) run_again(*row.result, row.name + ": ");
    }
    if (found.figures == 0)
      throw InputError("no row of this batch ran, so there is nothing to verify",
                       "'giveortake show' gives the reasons", {path});
  }
  return found;
}

}  // namespace giveortake

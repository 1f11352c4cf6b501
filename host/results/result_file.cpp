#include "host/results/result_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "distributions/input_error.hpp"
#include "host/results/json.hpp"
#include "host/results/variables.hpp"
#include "scenarios/units.hpp"

namespace giveortake {
namespace {

using hdf5::Handle;
using Texts = std::vector<std::string>;

constexpr const char* kFormat = "giveortake";

void write_columns(hid_t file, const Result& result, const char* group_name, const char* dimension,
                   const Named<std::vector<double>>& columns) {
  const Handle group = hdf5::create_group(file, group_name);
  if (columns.empty()) return;
  std::string axis_name = dimension;
  while (columns.find(axis_name) != nullptr) axis_name += "_";
  const Handle axis = hdf5::write_dimension(group, axis_name, columns.front().second.size());
  for (const auto& [name, values] : columns) {
    const InputResult* input = result.inputs.find(name);
    // In symbols, since some readers turn "hours" and "days" into time spans.
    const std::string unit = Unit::parse(input != nullptr ? input->unit : result.outputs[name].unit).str();
    const Handle dataset = hdf5::write_numbers(group, name, axis, values);
    if (!unit.empty()) hdf5::write_attribute(dataset, "units", unit);
  }
}

void write_root(hid_t file, const Result& result) {
  hdf5::write_attribute(file, "format", kFormat);
  hdf5::write_attribute(file, "format_version", kFormatVersion);
  hdf5::write_attribute(file, "version", result.version);
  hdf5::write_attribute(file, "title", result.title);
  hdf5::write_attribute(file, "seed", result.seed);
  hdf5::write_attribute(file, "seed_text", std::to_string(result.seed));  // R has no 64-bit integer
  hdf5::write_attribute(file, "samples", result.samples);
  hdf5::write_attribute(file, "sampler", result.sampler);
  hdf5::write_attribute(file, "device", result.device);

  std::map<std::string, Handle> dimensions;
  dimensions.emplace("bin", hdf5::write_dimension(file, "bin", Histogram::kBins));
  dimensions.emplace("edge", hdf5::write_dimension(file, "edge", Histogram::kBins + 1));
  for (const Variable& variable : variables_of(result)) {
    if (variable.is_coordinate()) {
      const auto entry =
          dimensions.emplace(variable.name, hdf5::write_coordinate(file, variable.name, variable.values)).first;
      hdf5::write_attribute(entry->second, "long_name", variable.meaning);
      continue;
    }
    std::vector<hid_t> axes;
    for (const std::string& name : variable.dimensions) axes.push_back(dimensions.at(name));
    hdf5::write_attribute(hdf5::write_variable(file, variable.name, axes, variable.values), "long_name",
                          variable.meaning);
  }
  hdf5::write_variable(file, "scenario", {}, Texts{result.scenario});
  hdf5::write_variable(file, "summary", {}, Texts{to_json(result)});
}

std::string read_text(hid_t file, const std::string& name) {
  hdf5::Values values = Texts{};
  hdf5::read(hdf5::open_dataset(file, name), values);
  return std::get<Texts>(values).at(0);
}

/// JSON has no infinity, so whatever is not finite counts as equal.
bool same(const hdf5::Values& a, const hdf5::Values& b) {
  const auto* reals = std::get_if<std::vector<double>>(&a);
  if (reals == nullptr) return a == b;
  return std::ranges::equal(*reals, std::get<std::vector<double>>(b),
                            [](double x, double y) { return x == y || (!std::isfinite(x) && !std::isfinite(y)); });
}

/// The arrays and the summary hold the same figures, so an edit to either shows.
void require_consistent(hid_t file, const Result& result) {
  const auto altered = [](const std::string& what) {
    return InputError("its '" + what + "' has been altered, and disagrees with its summary",
                      "use the original file, or run the scenario again");
  };
  if (result.outputs.empty()) throw altered("output");
  for (const auto& [name, output] : result.outputs) {
    if (output.histogram.counts.size() != Histogram::kBins || output.histogram.edges.size() != Histogram::kBins + 1)
      throw altered("histogram_counts");
  }
  if (hdf5::integer_attribute(file, "seed") != result.seed) throw altered("seed");
  if (hdf5::integer_attribute(file, "samples") != result.samples) throw altered("samples");
  for (const Variable& variable : variables_of(result)) {
    hdf5::Values stored = variable.values;
    hdf5::read(hdf5::open_dataset(file, variable.name), stored);
    if (!same(stored, variable.values)) throw altered(variable.name);
  }
}

Result read_checked(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored))
    throw InputError("there is no such file", "'giveortake run SCENARIO -o FILE.h5' writes one");
  const char* how_to_make = "a result is written by 'giveortake run SCENARIO -o FILE.h5'";
  if (!hdf5::has_signature(path)) throw InputError("this is not an HDF5 file, or cannot be read", how_to_make);
  const Handle file = hdf5::open_file(path);
  if (hdf5::text_attribute(file, "format") != kFormat)
    throw InputError("this HDF5 file is not a giveortake result", how_to_make);
  if (const std::uint64_t version = hdf5::integer_attribute(file, "format_version"); version != kFormatVersion) {
    throw InputError(
        fmt::format("it is in format version {}, and this program reads version {}", version, kFormatVersion),
        "use a newer giveortake");
  }
  Result result = result_from_json(read_text(file, "summary"));
  result.scenario = read_text(file, "scenario");
  require_consistent(file, result);
  return result;
}

}  // namespace

std::vector<char> to_hdf5(const Result& result) {
  const hdf5::Access access;
  return hdf5::build_in_memory([&](hid_t file) {
    write_root(file, result);
    write_columns(file, result, "samples", "sample", result.kept);
    if (!result.draws.empty()) write_columns(file, result, "draws", "draw", result.draws);
  });
}

Result read_result(const std::string& path) {
  const hdf5::Access access;
  const auto damaged = [&] {
    return InputError("the file is damaged or cut short", "copy it again, or run the scenario again", {path});
  };
  try {
    return blaming({path}, "", [&] { return read_checked(path); });
  } catch (const hdf5::Failure&) {
    throw damaged();
  } catch (const std::out_of_range&) {
    throw damaged();
  }
}

}  // namespace giveortake

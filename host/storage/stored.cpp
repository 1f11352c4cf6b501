#include "host/storage/stored.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "host/storage/result_file.hpp"
#include "host/storage/seal.hpp"
#include "scenarios/language/units.hpp"

namespace giveortake::stored {
namespace {

using hdf5::Handle;

constexpr const char* kFormat = "giveortake";
constexpr const char* kHowToMake = "a result is written by 'giveortake run SCENARIO -o FILE.h5'";

/// JSON has no infinity, so whatever is not finite counts as equal.
bool same(const Array& a, const Array& b) {
  const auto* reals = std::get_if<std::vector<double>>(&a);
  if (reals == nullptr) return a == b;
  return std::ranges::equal(*reals, std::get<std::vector<double>>(b),
                            [](double x, double y) { return x == y || (!std::isfinite(x) && !std::isfinite(y)); });
}

Handle open_ours(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) throw InputError("there is no such file", kHowToMake);
  if (has_broken_seal(path)) throw Altered::in("its bytes no longer match their checksum");
  if (!hdf5::has_signature(path)) throw InputError("this is not an HDF5 file, or cannot be read", kHowToMake);
  Handle file = hdf5::open_file(path);
  if (hdf5::text_attribute(file, "format") != kFormat)
    throw InputError("this HDF5 file is not a giveortake result", kHowToMake);
  if (const std::uint64_t version = hdf5::integer_attribute(file, "format_version"); version != kFormatVersion) {
    throw InputError(
        fmt::format("it is in format version {}, and this program reads version {}", version, kFormatVersion),
        "use a newer giveortake");
  }
  return file;
}

}  // namespace

void write_identity(hid_t file, const char* kind, std::uint64_t checksum) {
  hdf5::write_attribute(file, "format", kFormat);
  hdf5::write_attribute(file, "format_version", kFormatVersion);
  hdf5::write_attribute(file, "kind", kind);
  hdf5::write_attribute(file, "checksum", std::to_string(checksum));
}

void write_settings(hid_t file, const Result& result, bool mixed_precision) {
  hdf5::write_attribute(file, "version", result.version);
  hdf5::write_attribute(file, "title", result.title);
  hdf5::write_attribute(file, "seed", result.seed);
  hdf5::write_attribute(file, "seed_text", std::to_string(result.seed));  // R has no 64-bit integer
  hdf5::write_attribute(file, "samples", result.samples);
  hdf5::write_attribute(file, "sampler", result.sampler);
  hdf5::write_attribute(file, "precision", mixed_precision ? std::string("mixed") : result.precision);
  hdf5::write_attribute(file, "device", result.device);
}

void write_variables(hid_t file, const std::vector<Variable>& variables) {
  std::map<std::string, Handle> dimensions;
  dimensions.emplace("bin", hdf5::write_dimension(file, "bin", Histogram::kBins));
  dimensions.emplace("edge", hdf5::write_dimension(file, "edge", Histogram::kBins + 1));
  for (const Variable& variable : variables) {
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
}

void write_columns(hid_t file, const Result& result, const char* group, const char* dimension,
                   const Named<std::vector<double>>& columns) {
  const Handle opened = hdf5::create_group(file, group);
  if (columns.empty()) return;
  std::string axis_name = dimension;
  while (columns.find(axis_name) != nullptr) axis_name += "_";
  const Handle axis = hdf5::write_dimension(opened, axis_name, columns.front().second.size());
  for (const auto& [name, values] : columns) {
    const InputResult* input = result.inputs.find(name);
    // In symbols, since some readers turn "hours" and "days" into time spans.
    const std::string unit = Unit::parse(input != nullptr ? input->unit : result.outputs[name].unit).str();
    const Handle dataset = hdf5::write_numbers(opened, name, axis, values);
    if (!unit.empty()) hdf5::write_attribute(dataset, "units", unit);
  }
}

void reading(const std::string& path, const std::function<void(hid_t, const std::string&)>& read) {
  const hdf5::Access access;
  const auto damaged = [&] {
    return InputError("the file is damaged or cut short; copy it again, or run the scenario again", "", {path});
  };
  try {
    const Handle file = open_ours(path);
    read(file, hdf5::text_attribute(file, "kind"));
  } catch (const Altered& error) {
    throw Altered(error.with_hint(), "", {path});
  } catch (const InputError& error) {
    throw InputError(error.with_hint(), "", {path});
  } catch (const hdf5::Failure&) {
    throw damaged();
  } catch (const std::out_of_range&) {
    throw damaged();
  }
}

void require_checksum(hid_t file, std::uint64_t checksum) {
  if (hdf5::text_attribute(file, "checksum") != std::to_string(checksum))
    throw Altered::in("its contents no longer match their checksum");
}

/// The arrays and the summary hold the same figures, so an edit to either shows.
void require_variables(hid_t file, const std::vector<Variable>& variables) {
  for (const Variable& variable : variables) {
    Array found = variable.values;
    hdf5::read(hdf5::open_dataset(file, variable.name), found);
    if (!same(found, variable.values)) throw Altered::in("its '" + variable.name + "' disagrees with its summary");
  }
}

}  // namespace giveortake::stored

#include "host/storage/draws_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/text.hpp"
#include "host/storage/hdf5.hpp"
#include "host/storage/seal.hpp"
#include "scenarios/layers/resolver.hpp"
#include "scenarios/tables/table.hpp"

namespace giveortake {
namespace {

void require_finite(const std::vector<double>& values) {
  const auto bad = std::ranges::find_if_not(values, [](double value) { return std::isfinite(value); });
  if (bad != values.end())
    throw InputError(fmt::format("draw {} is {}", bad - values.begin() + 1, *bad),
                     "remove the draws that are not finite");
}

std::vector<double> read_dataset(hid_t dataset, const WantedColumn& wanted) {
  if (!hdf5::holds_numbers(dataset)) throw InputError("it does not hold numbers", "store it as floating point");
  Array read;
  hdf5::read(dataset, read);
  std::vector<double> values = std::get<std::vector<double>>(std::move(read));
  require_finite(values);
  wanted.convert(wanted.name + " (" + hdf5::text_attribute(dataset, "units") + ")", values);
  return values;
}

/// Looks where a result of ours, ArviZ and h5py would put them. Arrays such as (chain, draw) are flattened.
FoundColumns read_hdf5_columns(const std::string& path, std::span<const WantedColumn> wanted) {
  const hdf5::Handle file = hdf5::open_file(path);
  FoundColumns found{std::vector<std::vector<double>>(wanted.size())};
  for (const std::string group : {"draws", "samples", "posterior", "."}) {
    std::optional<std::vector<hsize_t>> shape;
    std::vector<std::string> others;
    for (const std::string& name : hdf5::dataset_names(file, group)) {
      const hdf5::Handle dataset = hdf5::open_dataset(file, fmt::format("{}/{}", group, name));
      const auto column = std::ranges::find(wanted, name, &WantedColumn::name);
      if (column == wanted.end()) {
        if (hdf5::text_attribute(dataset, "CLASS") != "DIMENSION_SCALE") others.push_back(name);
        continue;
      }
      blaming({path}, "dataset " + quoted_text(name), [&] {
        if (hdf5::shape_of(dataset) != shape.value_or(hdf5::shape_of(dataset)))
          throw InputError("its shape differs from the others'", "give every input one value a draw");
        shape = hdf5::shape_of(dataset);
        found.values[column - wanted.begin()] = read_dataset(dataset, *column);
      });
    }
    if (shape || found.unused.empty()) found.unused = std::move(others);
    if (shape) break;
  }
  return found;
}

FoundColumns read_file(const std::string& path, std::span<const WantedColumn> wanted) {
  std::error_code ignored;
  if (const hdf5::Access access; std::filesystem::is_regular_file(path, ignored) && hdf5::has_signature(path)) {
    try {
      if (has_broken_seal(path)) throw hdf5::Failure();
      return read_hdf5_columns(path, wanted);
    } catch (const hdf5::Failure&) {
      throw InputError(
          "the HDF5 file is damaged, or keeps its data in other files; copy it again, or save it as CSV", "",
          {path});
    }
  }
  return read_columns(blaming({"--draws"}, "", [&] { return Resolver().table(path); }), wanted);
}

FoundColumns match_columns(const Draws& given, std::span<const WantedColumn> wanted) {
  FoundColumns found{std::vector<std::vector<double>>(wanted.size())};
  for (const Draws::Column& column : given.columns) {
    auto match = std::ranges::find(wanted, column.input, &WantedColumn::name);
    if (match == wanted.end())
      match = std::ranges::find_if(wanted, [&](const WantedColumn& one) { return one.matches(column.input); });
    if (match == wanted.end()) {
      found.unused.push_back(column.input);
      continue;
    }
    blaming({given.origin}, "column " + quoted_text(column.input), [&] {
      std::vector<double>& values = found.values[match - wanted.begin()];
      if (!values.empty())
        throw InputError("another column also gives '" + match->name + "'", "rename or remove one");
      require_finite(values = column.values);
      match->convert(column.input, values);
    });
  }
  return found;
}

template <class Find>
Draws gather(const std::string& path, const Scenario& scenario, std::vector<std::string>& warnings, Find find) {
  std::vector<WantedColumn> wanted;
  std::vector<std::string> names;
  for (const Quantity& quantity : scenario.quantities) {
    if (quantity.is_output) continue;
    wanted.push_back({quantity.name, declared_unit(quantity)});
    names.push_back(quantity.name);
  }
  FoundColumns found = find(wanted);
  Draws draws{path};
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!found.values[i].empty()) draws.columns.push_back({wanted[i].name, std::move(found.values[i])});
  }
  if (draws.columns.empty()) {
    throw InputError("no column of draws is named after an input",
                     suggestion(found.unused.empty() ? "" : found.unused[0], names), {path});
  }
  constexpr std::size_t kMostNamed = 12;
  std::vector<std::string> unused;
  for (const std::string& header : found.unused) {
    const std::string near = closest(header, names);
    if (unused.size() < kMostNamed)
      unused.push_back(quoted_text(header) + (near.empty() ? "" : " (did you mean '" + near + "'?)"));
  }
  if (found.unused.size() > kMostNamed) unused.push_back(fmt::format("{} more", found.unused.size() - kMostNamed));
  if (!unused.empty())
    warnings.push_back(fmt::format("{}: columns that name no input are not used: {}", path, listed(unused)));
  return draws;
}

}  // namespace

Draws read_draws(const std::string& path, const Scenario& scenario, std::vector<std::string>& warnings) {
  return gather(path, scenario, warnings,
                [&](std::span<const WantedColumn> wanted) { return read_file(path, wanted); });
}

Draws match_draws(const Draws& given, const Scenario& scenario, std::vector<std::string>& warnings) {
  return gather(given.origin, scenario, warnings,
                [&](std::span<const WantedColumn> wanted) { return match_columns(given, wanted); });
}

}  // namespace giveortake

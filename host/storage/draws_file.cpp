#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "host/analyses/draws.hpp"
#include "host/storage/format.hpp"
#include "host/storage/hdf5.hpp"
#include "host/storage/storage.hpp"

namespace giveortake {
namespace {

Reals read_dataset(hid_t dataset, const WantedColumn& wanted) {
  if (!hdf5::holds_numbers(dataset)) throw InputError("it does not hold numbers", "store it as floating point");
  Array read;
  hdf5::read(dataset, read);
  Reals values = std::get<Reals>(std::move(read));
  require_finite(values);
  wanted.convert(wanted.name + " (" + hdf5::text_attribute(dataset, "units") + ")", values);
  return values;
}

/// Looks where a result of ours, ArviZ and h5py would put them. Arrays such as (chain, draw) are flattened.
FoundColumns read_hdf5_columns(const std::string& path, std::span<const WantedColumn> wanted) {
  const hdf5::Handle file = hdf5::open_file(path);
  FoundColumns found{std::vector<Reals>(wanted.size())};
  for (const std::string group : {"draws", "samples", "posterior", "."}) {
    std::optional<std::vector<hsize_t>> shape;
    Texts others;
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

}  // namespace

std::optional<FoundColumns> read_hdf5_draws(const std::string& path, std::span<const WantedColumn> wanted) {
  std::error_code ignored;
  const hdf5::Access access;
  if (!std::filesystem::is_regular_file(path, ignored) || !hdf5::has_signature(path)) return std::nullopt;
  try {
    if (has_broken_seal(path)) throw hdf5::Failure();
    return read_hdf5_columns(path, wanted);
  } catch (const hdf5::Failure&) {
    throw InputError("the HDF5 file is damaged, or keeps its data in other files; copy it again, or save it as CSV",
                     "", {path});
  }
}

}  // namespace giveortake

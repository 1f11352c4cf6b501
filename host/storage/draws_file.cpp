// Draws in HDF5 and netCDF-4 files, read as the netCDF conventions say.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/memory_room.hpp"
#include "base/text.hpp"
#include "host/storage/format.hpp"
#include "host/storage/hdf5.hpp"
#include "host/storage/storage.hpp"
#include "scenarios/tables/arrays.hpp"

namespace giveortake {
namespace {

using hdf5::Handle;

/// What netCDF leaves in a cell that was never written, if no _FillValue is given. Bytes have none.
std::optional<double> default_fill(hid_t type) {
  constexpr double kOfReals = 9.9692099683868690e36;
  if (H5Tget_class(type) == H5T_FLOAT) return kOfReals;
  const int bits = 8 * static_cast<int>(H5Tget_size(type));
  if (bits == 8) return std::nullopt;
  return H5Tget_sign(type) == H5T_SGN_NONE ? std::ldexp(1, bits) - 1 : 1 - std::ldexp(1, bits - 1);
}

/// These attributes describe the numbers as they are stored, before they are unpacked.
void refuse_missing(hid_t dataset, bool is_netcdf, const Reals& stored) {
  const auto refuse_any = [&](const char* what, const auto& is_missing) {
    const auto first = std::ranges::find_if(stored, is_missing);
    if (first == stored.end()) return;
    throw InputError(fmt::format("draw {} is missing: it is {:g}, {} ({} of {} are)", first - stored.begin() + 1,
                                 *first, what, std::ranges::count_if(stored, is_missing), stored.size()),
                     "remove those draws from every variable, as dropna does in xarray");
  };
  const Handle type(H5Dget_type(dataset));
  // A float's marker may have been written as a double.
  const bool is_single = H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) == sizeof(float);
  const auto numbers = [&](const char* name) {
    Reals values = hdf5::real_attribute(dataset, name);
    for (double& value : values) value = is_single ? static_cast<float>(value) : value;
    return values;
  };
  const auto among = [](const Reals& marks) {
    return [marks](double x) { return std::ranges::count(marks, x) > 0; };
  };
  refuse_any("its _FillValue", among(numbers("_FillValue")));
  refuse_any("its missing_value", among(numbers("missing_value")));
  if (const std::optional<double> fill = default_fill(type);
      fill && (is_netcdf || H5Tget_class(type) == H5T_FLOAT) && numbers("_FillValue").empty())
    refuse_any("netCDF's default fill value", among({*fill}));
  if (H5Tget_class(type) == H5T_INTEGER && H5Tget_size(type) == 4) refuse_any("R's NA", among({INT32_MIN}));
  for (const double least : numbers("valid_min"))
    refuse_any("below its valid_min", [&](double x) { return x < least; });
  for (const double most : numbers("valid_max"))
    refuse_any("above its valid_max", [&](double x) { return x > most; });
  if (const Reals range = numbers("valid_range"); range.size() == 2)
    refuse_any("outside its valid_range", [&](double x) { return x < range[0] || x > range[1]; });
}

void unpack(hid_t dataset, Reals& values) {
  const Handle type(H5Dget_type(dataset));
  if (H5Tget_class(type) == H5T_INTEGER && lowercase(hdf5::text_attribute(dataset, "_Unsigned")) == "true") {
    for (double& value : values) value += value < 0 ? std::ldexp(1, 8 * static_cast<int>(H5Tget_size(type))) : 0;
  }
  const auto only = [&](const char* name, double otherwise) {
    const Reals numbers = hdf5::real_attribute(dataset, name);
    if (numbers.size() > 1) throw InputError(fmt::format("its {} is not one number", name), "save it unpacked");
    return numbers.empty() ? otherwise : numbers[0];
  };
  const double scale = only("scale_factor", 1);
  const double offset = only("add_offset", 0);
  for (double& value : values) value = value * scale + offset;
}

Draws::Column read_array(hid_t dataset, const std::string& name, bool is_netcdf) {
  if (!hdf5::holds_numbers(dataset)) throw InputError("it does not hold numbers", "store it as floating point");
  if (const std::string filter = hdf5::lacking_filter(dataset); !filter.empty())
    throw InputError("it is compressed with the filter " + filter + ", which this HDF5 library lacks",
                     "save it with gzip, or with no compression");
  Draws::Column column{name};
  for (const char* attribute : {"units", "unit", "Units", "Unit"}) {
    if (column.unit.empty()) column.unit = hdf5::text_attribute(dataset, attribute);
  }
  double count = 1;
  for (const hsize_t size : hdf5::shape_of(dataset)) {
    column.axes.push_back({hdf5::dimension_name(dataset, column.axes.size()), size});
    count *= static_cast<double>(size);
  }
  constexpr double kCopies = 2;  // as read, and as it is sorted or transposed
  require_room(memory_room(), kCopies * count * sizeof(double), "reading it",
               "thin the draws, or ask for more memory");
  Array read;
  hdf5::read(dataset, read);
  column.values = std::get<Reals>(std::move(read));
  refuse_missing(dataset, is_netcdf, column.values);
  unpack(dataset, column.values);
  return column;
}

/// Looks where a result of ours, ArviZ and h5py would put them.
FoundColumns read_hdf5_columns(const std::string& path, std::span<const WantedColumn> wanted) {
  const Handle file = hdf5::open_file(path);
  const bool is_netcdf = !hdf5::text_attribute(file, "_NCProperties").empty();
  Draws arrays{path};
  Texts unused;
  for (const std::string group : {"draws", "samples", "posterior", "."}) {
    Texts others;
    for (const std::string& name : hdf5::member_names(file, group)) {
      const std::string member = fmt::format("{}/{}", group, name);
      const std::optional<Handle> object = hdf5::open_if_here(file, member);
      if (object && H5Iget_type(*object) != H5I_DATASET) continue;
      if (std::ranges::count(wanted, name, &WantedColumn::name) == 0) {
        if (!object || hdf5::text_attribute(*object, "CLASS") != "DIMENSION_SCALE") others.push_back(name);
        continue;
      }
      blaming({path}, "dataset " + quoted_text(name), [&] {
        if (!object)
          throw InputError("it is a dangling link, or a link to another file",
                           "save the numbers themselves in this file");
        arrays.columns.push_back(read_array(hdf5::open_dataset(file, member), name, is_netcdf));
      });
    }
    if (!arrays.columns.empty() || unused.empty()) unused = std::move(others);
    if (!arrays.columns.empty()) break;
  }
  FoundColumns found = match_arrays(std::move(arrays), wanted);
  found.unused = std::move(unused);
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

#include "host/storage/hdf5.hpp"

#include <hdf5_hl.h>

#include <algorithm>
#include <fstream>

#include "base/input_error.hpp"

namespace giveortake::hdf5 {
namespace {

/// A damaged header can claim any size.
constexpr hssize_t kMostElements = hssize_t{1} << 30;

std::mutex library_mutex;

std::size_t element_count(hid_t space) {
  const hssize_t count = check(H5Sget_simple_extent_npoints(space));
  if (count > kMostElements) throw Failure();
  return static_cast<std::size_t>(count);
}

Handle open_object(hid_t file, const std::string& path) {
  const Handle access(H5Pcreate(H5P_LINK_ACCESS));
  const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) -> herr_t {
    return -1;
  };
  check(H5Pset_elink_cb(access, refuse, nullptr));
  return Handle(H5Oopen(file, path.c_str(), access));
}

std::string take_string(char* text) {
  std::string copy = text == nullptr ? "" : text;
  H5free_memory(text);
  return copy;
}

}  // namespace

Access::Access() : lock_(library_mutex) {
  H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Access::~Access() { H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_); }

Handle string_type(std::size_t length, H5T_cset_t characters) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, length));
  check(H5Tset_cset(type, characters));
  return type;
}

std::pair<Handle, Handle> select(hid_t dataset, Rows rows) {
  std::vector<hsize_t> shape = shape_of(dataset);
  Handle in_file(H5Dget_space(dataset));
  if (shape.empty()) return {Handle(H5Scopy(in_file)), std::move(in_file)};
  std::vector<hsize_t> start(shape.size());
  start[0] = rows.first;
  shape[0] = std::min(rows.count, shape[0] - rows.first);
  check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
  return {Handle(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr)), std::move(in_file)};
}

Handle access_list() {
  constexpr std::size_t kCacheBytes = 2 << 20;
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Locks fail on some NFS mounts, and results never change in place.
  check(H5Pset_file_locking(access, false, true));
  check(H5Pset_sieve_buf_size(access, 0));  // or each open array gets a buffer, which only small pieces need
  // Text passes through this cache, which by default grows with the file.
  H5AC_cache_config_t cache{.version = H5AC__CURR_CACHE_CONFIG_VERSION};
  check(H5Pget_mdc_config(access, &cache));
  cache.min_size = cache.initial_size = cache.max_size = kCacheBytes;
  check(H5Pset_mdc_config(access, &cache));
  return access;
}

Handle transfer_list() {
  Handle transfer(H5Pcreate(H5P_DATASET_XFER));
  check(H5Pset_buffer(transfer, 16 << 10, nullptr, nullptr));  // by default, a megabyte is zeroed for any text
  return transfer;
}

bool has_signature(const std::string& path) {
#if H5_VERSION_GE(1, 12, 0)
  return H5Fis_accessible(path.c_str(), H5P_DEFAULT) > 0;
#else
  return H5Fis_hdf5(path.c_str()) > 0;
#endif
}

Handle open_file(const std::string& path) { return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access_list())); }

bool has_member(hid_t file, const std::string& name) {
  return check(H5Lexists(file, name.c_str(), H5P_DEFAULT)) > 0;
}

Texts member_names(hid_t file, const std::string& group) {
  if (group != "." && !has_member(file, group)) return {};
  const Handle opened = open_object(file, group);
  if (H5Iget_type(opened) != H5I_GROUP) return {};
  Texts names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<Texts*>(list)->emplace_back(name);
    return 0;
  };
  check(H5Literate(opened, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  return names;
}

Texts dataset_names(hid_t file, const std::string& group) {
  Texts names = member_names(file, group);
  std::erase_if(names, [&](const std::string& name) {
    return H5Iget_type(open_object(file, group + "/" + name)) != H5I_DATASET;
  });
  return names;
}

std::optional<Handle> open_if_here(hid_t file, const std::string& path) {
  try {
    return open_object(file, path);
  } catch (const Failure&) {
    H5L_info_t link;
    check(H5Lget_info(file, path.c_str(), &link, H5P_DEFAULT));
    if (link.type == H5L_TYPE_HARD) throw;
    return std::nullopt;
  }
}

Handle open_dataset(hid_t file, const std::string& path) {
  Handle dataset = open_object(file, path);
  const Handle creation(H5Dget_create_plist(dataset));
  if (H5Pget_external_count(creation) != 0 || H5Pget_layout(creation) == H5D_VIRTUAL) throw Failure();
  return dataset;
}

std::vector<hsize_t> shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  std::vector<hsize_t> shape(static_cast<std::size_t>(check(H5Sget_simple_extent_ndims(space))));
  check(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  return shape;
}

std::string dimension_name(hid_t dataset, std::size_t axis) {
  constexpr std::size_t kLongestName = 1024;
  std::string name(kLongestName, '\0');
  const auto take_name = [](hid_t, unsigned, hid_t scale, void* text) -> herr_t {
    return H5Iget_name(scale, static_cast<char*>(text), kLongestName) < 0 ? -1 : 0;
  };
  const auto dimension = static_cast<unsigned>(axis);
  if (H5DSget_num_scales(dataset, dimension) > 0) {
    check(H5DSiterate_scales(dataset, dimension, nullptr, take_name, name.data()));
  } else {
    H5DSget_label(dataset, dimension, name.data(), kLongestName);
  }
  name.resize(name.find('\0'));
  return name.substr(name.rfind('/') + 1);
}

std::string lacking_filter(hid_t dataset) {
  const Handle creation(H5Dget_create_plist(dataset));
  for (int i = 0; i < check(H5Pget_nfilters(creation)); ++i) {
    std::array<char, 64> name{};
    std::size_t parameters = 0;
    const H5Z_filter_t filter = check(H5Pget_filter2(creation, static_cast<unsigned>(i), nullptr, &parameters,
                                                     nullptr, name.size() - 1, name.data(), nullptr));
    if (H5Zfilter_avail(filter) <= 0)
      return "'" + std::string(name.data()) + "' (number " + std::to_string(filter) + ")";
  }
  return {};
}

bool holds_numbers(hid_t dataset) {
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset)));
  return kind == H5T_FLOAT || kind == H5T_INTEGER;
}

void read(hid_t dataset, Array& values, Rows rows) {
  const std::pair<Handle, Handle> spaces = select(dataset, rows);
  const std::size_t count = element_count(spaces.first);
  std::visit([&](auto& list) { list.resize(count); }, values);
  const auto read_into = [&](hid_t type, void* data) {
    if (count > 0) check(H5Dread(dataset, type, spaces.first, spaces.second, transfer_list(), data));
  };
  if (auto* reals = std::get_if<Reals>(&values)) return read_into(H5T_NATIVE_DOUBLE, reals->data());
  if (auto* counts = std::get_if<Integers>(&values)) return read_into(H5T_NATIVE_UINT64, counts->data());
  std::vector<char*> pointers(count);
  read_into(string_type(), pointers.data());
  std::ranges::transform(pointers, std::get<Texts>(values).begin(), take_string);
}

void read_text(const std::string& path, hid_t dataset, const Sink& sink) {
  const Handle type(H5Dget_type(dataset));
  if (check(H5Tis_variable_str(type)) > 0) {
    Array texts = Texts();
    read(dataset, texts);
    return sink(std::get<Texts>(texts).at(0));
  }
  // The library would read it only whole.
  constexpr std::size_t kPieceBytes = 1 << 20;
  const haddr_t start = H5Dget_offset(dataset);
  std::ifstream file(path, std::ios::binary);
  if (start == HADDR_UNDEF || !file.seekg(static_cast<std::streamoff>(start))) throw Failure();
  std::string piece;
  for (std::size_t left = H5Tget_size(type); left > 0; left -= piece.size()) {
    piece.resize(std::min(left, kPieceBytes));
    if (!file.read(piece.data(), std::ssize(piece))) throw Failure();
    sink(piece);
  }
}

std::string text_attribute(hid_t object, const char* name) {
  if (check(H5Aexists(object, name)) == 0) return {};
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  const Handle type(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING || element_count(Handle(H5Aget_space(attribute))) != 1) return {};
  if (check(H5Tis_variable_str(type)) > 0) {
    char* text = nullptr;
    check(H5Aread(attribute, string_type(H5T_VARIABLE, H5Tget_cset(type)), &text));
    return take_string(text);
  }
  std::string text(H5Tget_size(type), '\0');
  check(H5Aread(attribute, type, text.data()));
  return text.substr(0, text.find('\0'));
}

Reals real_attribute(hid_t object, const char* name) {
  if (check(H5Aexists(object, name)) == 0) return {};
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  Reals values(element_count(Handle(H5Aget_space(attribute))));
  if (!values.empty() && H5Aread(attribute, H5T_NATIVE_DOUBLE, values.data()) < 0)
    throw InputError(std::string("its ") + name + " is not a number", "correct that attribute");
  return values;
}

std::uint64_t integer_attribute(hid_t object, const char* name) {
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (element_count(Handle(H5Aget_space(attribute))) != 1) throw Failure();
  std::uint64_t value = 0;
  check(H5Aread(attribute, H5T_NATIVE_UINT64, &value));
  return value;
}

}  // namespace giveortake::hdf5

#include "host/storage/hdf5.hpp"

#include <fmt/format.h>
#include <hdf5_hl.h>

#include <algorithm>

#include "host/storage/seal.hpp"

namespace giveortake::hdf5 {
namespace {

constexpr unsigned kInOrder = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;

/// A damaged header can claim any size.
constexpr hssize_t kMostElements = hssize_t{1} << 30;

std::mutex library_mutex;

Handle string_type(H5T_cset_t characters = H5T_CSET_UTF8) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, H5T_VARIABLE));
  check(H5Tset_cset(type, characters));
  return type;
}

/// netCDF needs the order of creation, and leaving out clock times makes equal results equal files.
Handle creation_list(hid_t kind) {
  Handle list(H5Pcreate(kind));
  check(H5Pset_attr_creation_order(list, kInOrder));
  check(H5Pset_obj_track_times(list, false));
  if (kind != H5P_DATASET_CREATE) check(H5Pset_link_creation_order(list, kInOrder));
  return list;
}

Handle write_dataset(hid_t parent, const std::string& name, const std::vector<hsize_t>& shape, hid_t type,
                     const void* data) {
  const Handle space(shape.empty() ? H5Screate(H5S_SCALAR)
                                   : H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
  Handle dataset(
      H5Dcreate2(parent, name.c_str(), type, space, H5P_DEFAULT, creation_list(H5P_DATASET_CREATE), H5P_DEFAULT));
  if (data != nullptr) check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  return dataset;
}

Handle write_dataset(hid_t parent, const std::string& name, const std::vector<hsize_t>& shape,
                     const Array& values) {
  if (const auto* reals = std::get_if<std::vector<double>>(&values))
    return write_dataset(parent, name, shape, H5T_NATIVE_DOUBLE, reals->data());
  if (const auto* counts = std::get_if<std::vector<std::uint64_t>>(&values))
    return write_dataset(parent, name, shape, H5T_NATIVE_UINT64, counts->data());
  std::vector<const char*> pointers;
  for (const std::string& text : std::get<std::vector<std::string>>(values)) pointers.push_back(text.c_str());
  return write_dataset(parent, name, shape, string_type(), pointers.data());
}

void write_attribute(hid_t object, const char* name, hid_t type, const void* value) {
  const Handle attribute(H5Acreate2(object, name, type, Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, type, value));
}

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

// The bytes are taken after the file is closed: version 1.10's H5Fget_file_image leaves a wrong checksum in them.
std::vector<char> build_in_memory(const std::function<void(hid_t file)>& fill) {
  std::vector<char> image;
  H5FD_file_image_callbacks_t callbacks{.udata = &image};
  callbacks.image_realloc = [](void*, std::size_t size, H5FD_file_image_op_t, void* owner) -> void* {
    auto& bytes = *static_cast<std::vector<char>*>(owner);
    try {
      bytes.resize(size);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
    return bytes.data();
  };
  callbacks.image_free = [](void*, H5FD_file_image_op_t, void*) -> herr_t { return 0; };
  callbacks.udata_copy = [](void* owner) { return owner; };
  callbacks.udata_free = [](void*) -> herr_t { return 0; };

  std::size_t size = 0;
  {
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    check(H5Pset_fapl_core(access, 1 << 20, false));
    check(H5Pset_file_image_callbacks(access, &callbacks));
    // So that every version of the library writes alike.
    check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
    const Handle file(H5Fcreate("/dev/null/in-memory", H5F_ACC_TRUNC, creation_list(H5P_FILE_CREATE), access));
    fill(file);
    check(H5Fflush(file, H5F_SCOPE_GLOBAL));
    size = static_cast<std::size_t>(check(H5Fget_file_image(file, nullptr, 0)));
  }
  image.resize(size);
  seal(image);
  return image;
}

Handle create_group(hid_t parent, const std::string& name) {
  return Handle(H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, creation_list(H5P_GROUP_CREATE), H5P_DEFAULT));
}

void write_attribute(hid_t object, const char* name, const std::string& value) {
  const char* pointer = value.c_str();
  write_attribute(object, name, string_type(), &pointer);
}

void write_attribute(hid_t object, const char* name, std::uint64_t value) {
  write_attribute(object, name, H5T_NATIVE_UINT64, &value);
}

Handle write_variable(hid_t parent, const std::string& name, std::span<const hid_t> axes, const Array& values) {
  std::vector<hsize_t> shape;
  std::size_t size = 1;
  for (const hid_t axis : axes) size *= shape.emplace_back(shape_of(axis)[0]);
  if (size != size_of(values)) throw std::logic_error(name + " does not fit its dimensions");
  Handle dataset = write_dataset(parent, name, shape, values);
  for (unsigned i = 0; i < axes.size(); ++i) check(H5DSattach_scale(dataset, axes[i], i));
  return dataset;
}

Handle write_numbers(hid_t parent, const std::string& name, hid_t axis, std::span<const double> values) {
  Handle dataset = write_dataset(parent, name, {values.size()}, H5T_NATIVE_DOUBLE, values.data());
  check(H5DSattach_scale(dataset, axis, 0));
  return dataset;
}

Handle write_coordinate(hid_t parent, const std::string& name, const Array& values) {
  Handle dataset = write_dataset(parent, name, {size_of(values)}, values);
  check(H5DSset_scale(dataset, name.c_str()));
  return dataset;
}

Handle write_dimension(hid_t parent, const std::string& name, std::size_t size) {
  Handle dataset = write_dataset(parent, name, {size}, H5T_NATIVE_FLOAT, nullptr);
  check(H5DSset_scale(dataset,
                      fmt::format("This is a netCDF dimension but not a netCDF variable.{:10}", size).c_str()));
  return dataset;
}

bool has_signature(const std::string& path) {
#if H5_VERSION_GE(1, 12, 0)
  return H5Fis_accessible(path.c_str(), H5P_DEFAULT) > 0;
#else
  return H5Fis_hdf5(path.c_str()) > 0;
#endif
}

Handle open_file(const std::string& path) {
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access, false,
                            true));  // locks fail on some NFS mounts, and results never change in place
  return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
}

std::vector<std::string> dataset_names(hid_t file, const std::string& group) {
  if (group != "." && check(H5Lexists(file, group.c_str(), H5P_DEFAULT)) == 0) return {};
  const Handle opened = open_object(file, group);
  if (H5Iget_type(opened) != H5I_GROUP) return {};
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  check(H5Literate(opened, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  std::erase_if(names,
                [&](const std::string& name) { return H5Iget_type(open_object(opened, name)) != H5I_DATASET; });
  return names;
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

bool holds_numbers(hid_t dataset) {
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset)));
  return kind == H5T_FLOAT || kind == H5T_INTEGER;
}

void read(hid_t dataset, Array& values) {
  const std::size_t count = element_count(Handle(H5Dget_space(dataset)));
  std::visit([&](auto& list) { list.resize(count); }, values);
  const auto read_into = [&](hid_t type, void* data) {
    if (count > 0) check(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  };
  if (auto* reals = std::get_if<std::vector<double>>(&values)) return read_into(H5T_NATIVE_DOUBLE, reals->data());
  if (auto* counts = std::get_if<std::vector<std::uint64_t>>(&values))
    return read_into(H5T_NATIVE_UINT64, counts->data());
  std::vector<char*> pointers(count);
  read_into(string_type(), pointers.data());
  std::ranges::transform(pointers, std::get<std::vector<std::string>>(values).begin(), take_string);
}

std::string text_attribute(hid_t object, const char* name) {
  if (check(H5Aexists(object, name)) == 0) return {};
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  const Handle type(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING || element_count(Handle(H5Aget_space(attribute))) != 1) return {};
  if (check(H5Tis_variable_str(type)) > 0) {
    char* text = nullptr;
    check(H5Aread(attribute, string_type(H5Tget_cset(type)), &text));
    return take_string(text);
  }
  std::string text(H5Tget_size(type), '\0');
  check(H5Aread(attribute, type, text.data()));
  return text.substr(0, text.find('\0'));
}

std::uint64_t integer_attribute(hid_t object, const char* name) {
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (element_count(Handle(H5Aget_space(attribute))) != 1) throw Failure();
  std::uint64_t value = 0;
  check(H5Aread(attribute, H5T_NATIVE_UINT64, &value));
  return value;
}

}  // namespace giveortake::hdf5

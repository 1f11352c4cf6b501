#include "host/storage/netcdf_writer.hpp"

#include <fmt/format.h>
#include <hdf5_hl.h>

#include "base/encoding.hpp"
#include "base/invariant.hpp"

namespace giveortake::hdf5 {
namespace {

/// More than the library adds of its own accord, in headers, trees and heaps, during any one call.
constexpr std::uint64_t kSlackBytes = 256 << 10;

/// netCDF needs the order of creation, and leaving out clock times makes equal results equal files.
Handle creation_list(hid_t kind) {
  constexpr unsigned kInOrder = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;
  Handle list(H5Pcreate(kind));
  check(H5Pset_attr_creation_order(list, kInOrder));
  check(H5Pset_obj_track_times(list, false));
  if (kind != H5P_DATASET_CREATE) check(H5Pset_link_creation_order(list, kInOrder));
  return list;
}

Handle type_of(const Array& values) {
  if (std::holds_alternative<Texts>(values)) return string_type();
  return Handle(H5Tcopy(std::holds_alternative<Reals>(values) ? H5T_NATIVE_DOUBLE : H5T_NATIVE_UINT64));
}

Handle space_of(const std::vector<hsize_t>& shape) {
  return Handle(shape.empty() ? H5Screate(H5S_SCALAR)
                              : H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

void write_attribute(hid_t object, const char* name, hid_t type, const std::vector<hsize_t>& shape,
                     const void* value) {
  check(H5Awrite(Handle(H5Acreate2(object, name, type, space_of(shape), H5P_DEFAULT, H5P_DEFAULT)), type, value));
}

}  // namespace

NetcdfWriter::NetcdfWriter(TemporaryFile& file) : file_(file) {
  file.reserve(0, kSlackBytes);
  const Handle access = access_list();
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));  // so that every version writes alike
  root_.emplace(H5Fcreate(file.path().c_str(), H5F_ACC_TRUNC, creation_list(H5P_FILE_CREATE), access));
  reserve(0);
}

void NetcdfWriter::reserve(std::uint64_t bytes) {
  hsize_t size = 0;
  check(H5Fget_filesize(root(), &size));
  if (size + bytes + kSlackBytes <= reserved_) return;
  const std::uint64_t end = size + bytes + 2 * kSlackBytes;
  file_.reserve(reserved_, end - reserved_);
  reserved_ = end;
}

/// Its place in the file is allocated at once, unless it is never to be written.
Handle NetcdfWriter::create(const std::string& name, const std::vector<hsize_t>& shape, hid_t type,
                            bool is_written) {
  constexpr std::size_t kBytesOfTextReference = 16;
  const Handle space = space_of(shape);
  const Handle creation = creation_list(H5P_DATASET_CREATE);
  const std::size_t each = H5Tis_variable_str(type) > 0 ? kBytesOfTextReference : H5Tget_size(type);
  const std::uint64_t bytes = is_written ? each * H5Sget_simple_extent_npoints(space) : 0;
  reserve(bytes);
  if (bytes > 0) check(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
  return Handle(H5Dcreate2(root(), name.c_str(), type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
}

hobj_ref_t NetcdfWriter::reference_to(const std::string& name) const {
  hobj_ref_t reference{};
  check(H5Rcreate(&reference, root(), name.c_str(), H5R_OBJECT, -1));
  return reference;
}

void NetcdfWriter::add_group(const std::string& name) {
  const Handle group(H5Gcreate2(root(), name.c_str(), H5P_DEFAULT, creation_list(H5P_GROUP_CREATE), H5P_DEFAULT));
}

void NetcdfWriter::make_dimension(hid_t dataset, const std::string& name, std::size_t size,
                                  const std::string& label) {
  check(H5DSset_scale(dataset, label.c_str()));
  dimensions_[name] = {size, reference_to(name)};
}

void NetcdfWriter::add_dimension(const std::string& name, std::size_t size) {
  make_dimension(create(name, {size}, H5T_NATIVE_FLOAT, false), name, size,
                 fmt::format("This is a netCDF dimension but not a netCDF variable.{:10}", size));
}

Handle NetcdfWriter::add_coordinate(const std::string& name, std::size_t size, const Array& like) {
  Handle dataset = create(name, {size}, type_of(like));
  make_dimension(dataset, name, size, name);
  return dataset;
}

/// H5DSattach_scale would write a dimension's whole list of users again for each, which is quadratic. So the two
/// attributes of its specification are written here and in close().
Handle NetcdfWriter::add_array(const std::string& name, const Texts& dimensions, const Array& like) {
  std::vector<hsize_t> shape;
  for (const std::string& dimension : dimensions) shape.push_back(dimensions_.at(dimension).size);
  Handle dataset = create(name, shape, type_of(like));
  std::vector<hvl_t> scales;
  for (const std::string& dimension : dimensions) {
    dimensions_[dimension].users.push_back({reference_to(name), static_cast<int>(scales.size())});
    scales.push_back({1, &dimensions_[dimension].reference});
  }
  if (!scales.empty())
    write_attribute(dataset, DIMENSION_LIST, Handle(H5Tvlen_create(H5T_STD_REF_OBJ)), {scales.size()},
                    scales.data());
  return dataset;
}

void NetcdfWriter::write(hid_t array, const Array& values, Rows rows) {
  const auto [in_memory, in_file] = select(array, rows);
  invariant(static_cast<std::size_t>(H5Sget_simple_extent_npoints(in_memory)) == size_of(values),
            "values fit their dimensions");
  if (size_of(values) == 0) return;
  const void* data = std::visit([](const auto& list) -> const void* { return list.data(); }, values);
  std::vector<const char*> pointers;
  if (const auto* texts = std::get_if<Texts>(&values)) {
    constexpr std::uint64_t kHeapBytesEach = 32;
    std::uint64_t bytes = 0;
    for (const std::string& text : *texts) {
      pointers.push_back(text.c_str());
      bytes += text.size() + kHeapBytesEach;
    }
    reserve(2 * bytes);  // a heap may be left half empty
    data = pointers.data();
  }
  check(H5Dwrite(array, type_of(values), in_memory, in_file, transfer_list(), data));
}

/// The library takes text of variable length only whole. A long one gets a fixed length, and is copied into place.
void NetcdfWriter::add_text(const std::string& name, const ScratchFile& text) {
  constexpr std::uint64_t kLongestInMemory = 1 << 20;
  if (text.size() <= kLongestInMemory) {
    const Array whole = Texts{collected([&](const Sink& sink) { text.copy_to(sink); })};
    return write(add_array(name, {}, whole), whole);
  }
  const Handle type = string_type(text.size());
  check(H5Tset_strpad(type, H5T_STR_NULLPAD));
  const Handle dataset = create(name, {}, type);
  haddr_t offset = H5Dget_offset(dataset);
  invariant(offset != HADDR_UNDEF && H5Dget_storage_size(dataset) == text.size(),
            "a text has its room in the file");
  text.copy_to([&](std::string_view piece) { file_.write(std::exchange(offset, offset + piece.size()), piece); });
}

void NetcdfWriter::set_attribute(hid_t object, const char* name, const std::string& value) {
  reserve(value.size());
  const std::string text = well_formed(value);
  const char* pointer = text.c_str();
  write_attribute(object, name, string_type(), {}, &pointer);
}

void NetcdfWriter::set_attribute(hid_t object, const char* name, std::uint64_t value) {
  reserve(0);
  write_attribute(object, name, H5T_NATIVE_UINT64, {}, &value);
}

std::uint64_t NetcdfWriter::close() {
  const Handle user(H5Tcreate(H5T_COMPOUND, sizeof(User)));
  check(H5Tinsert(user, "dataset", offsetof(User, dataset), H5T_STD_REF_OBJ));
  check(H5Tinsert(user, "dimension", offsetof(User, dimension), H5T_NATIVE_INT));
  const Handle packed(H5Tcopy(user));  // or its padding would reach the file
  check(H5Tpack(packed));
  for (const auto& [name, dimension] : dimensions_) {
    if (dimension.users.empty()) continue;
    reserve(dimension.users.size() * sizeof(User));
    const Handle list(H5Acreate2(open_dataset(root(), name), REFERENCE_LIST, packed,
                                 space_of({dimension.users.size()}), H5P_DEFAULT, H5P_DEFAULT));
    check(H5Awrite(list, user, dimension.users.data()));
  }
  check(H5Fflush(root(), H5F_SCOPE_GLOBAL));
  const auto size = static_cast<std::uint64_t>(check(H5Fget_file_image(root(), nullptr, 0)));
  root_->close();
  file_.truncate(size);
  return size;
}

}  // namespace giveortake::hdf5

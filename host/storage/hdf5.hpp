#pragma once

#include <hdf5.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "host/results/array.hpp"

/// The little of the HDF5 C API that is needed, behind handles that close themselves.
namespace giveortake::hdf5 {

class Failure : public std::runtime_error {
 public:
  Failure() : std::runtime_error("the HDF5 library reported an error") {}
};

template <class Status>
Status check(Status status) {
  if (status < 0) throw Failure();
  return status;
}

/// Hold one around every use of the library, which is not thread-safe. It also silences the library's stack dumps.
class Access {
 public:
  Access();
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;
  ~Access();

 private:
  std::unique_lock<std::mutex> lock_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

class Handle {
 public:
  /// Takes what an HDF5 call returned, and throws Failure if that is an error.
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

// Writing, in the way that netCDF readers such as xarray require.

/// The bytes of a new file, after `fill` has written to it.
std::vector<char> build_in_memory(const std::function<void(hid_t file)>& fill);
Handle create_group(hid_t parent, const std::string& name);
void write_attribute(hid_t object, const char* name, const std::string& value);
void write_attribute(hid_t object, const char* name, std::uint64_t value);
/// Each axis is a dimension made by one of the two functions below. With none, it is a scalar.
Handle write_variable(hid_t parent, const std::string& name, std::span<const hid_t> axes, const Array& values);
Handle write_numbers(hid_t parent, const std::string& name, hid_t axis, std::span<const double> values);
Handle write_coordinate(hid_t parent, const std::string& name, const Array& values);
Handle write_dimension(hid_t parent, const std::string& name, std::size_t size);

// Reading. Links to other files, and data kept outside the file, are never followed.

bool has_signature(const std::string& path);
Handle open_file(const std::string& path);
/// The members of that type in a group of the root, or in the root for "."; none if there is no such group.
std::vector<std::string> dataset_names(hid_t file, const std::string& group);
Handle open_dataset(hid_t file, const std::string& path);
std::vector<hsize_t> shape_of(hid_t dataset);
bool holds_numbers(hid_t dataset);
/// Into the alternative that `values` already holds.
void read(hid_t dataset, Array& values);
/// Empty if it is absent or not text.
std::string text_attribute(hid_t object, const char* name);
std::uint64_t integer_attribute(hid_t object, const char* name);

}  // namespace giveortake::hdf5

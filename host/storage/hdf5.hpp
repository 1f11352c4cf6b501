#pragma once

#include <hdf5.h>

#include <cstdint>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/sink.hpp"
#include "host/results/dataset.hpp"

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
  /// Where closing writes, and so may fail.
  void close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
};

Handle string_type(std::size_t length = H5T_VARIABLE, H5T_cset_t characters = H5T_CSET_UTF8);

Handle access_list();
Handle transfer_list();

/// Some rows of a dataset, along its first dimension.
struct Rows {
  hsize_t first = 0;
  hsize_t count = ~hsize_t{0};  // as far as it goes
};

/// The spaces that pick them out, in memory and in the file.
std::pair<Handle, Handle> select(hid_t dataset, Rows rows);

// Reading. Links to other files, and data kept outside the file, are never followed.

bool has_signature(const std::string& path);
Handle open_file(const std::string& path);
/// The members of a group of the root, or of the root for "."; none if there is no such group.
Texts member_names(hid_t file, const std::string& group);
Texts dataset_names(hid_t file, const std::string& group);
bool has_member(hid_t file, const std::string& name);
/// Nothing for a link that dangles, or leads to another file.
std::optional<Handle> open_if_here(hid_t file, const std::string& path);
Handle open_dataset(hid_t file, const std::string& path);
std::vector<hsize_t> shape_of(hid_t dataset);
/// That of its scale, as in netCDF, or else its label; empty if it has neither.
std::string dimension_name(hid_t dataset, std::size_t axis);
bool holds_numbers(hid_t dataset);
/// The name of a filter that it needs and that this library cannot run, or nothing.
std::string lacking_filter(hid_t dataset);
/// Into the alternative that `values` already holds.
void read(hid_t dataset, Array& values, Rows rows = {});
/// A dataset of one text, of any length. `path` is that of its file.
void read_text(const std::string& path, hid_t dataset, const Sink& sink);
/// Empty if it is absent or not text.
std::string text_attribute(hid_t object, const char* name);
/// Empty if it is absent. Throws InputError if it is not numbers.
Reals real_attribute(hid_t object, const char* name);
std::uint64_t integer_attribute(hid_t object, const char* name);

}  // namespace giveortake::hdf5

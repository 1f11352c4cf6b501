#pragma once

#include <map>

#include "base/output_file.hpp"
#include "base/scratch_file.hpp"
#include "host/storage/hdf5.hpp"

namespace giveortake::hdf5 {

/// Writes HDF5 in the way that netCDF readers such as xarray require. Names are paths from the root.
///
/// After one failed write the library cannot close its file, and crashes at exit. So room on the disk is reserved
/// ahead of it, and a lack of room throws std::system_error before the library meets it.
class NetcdfWriter {
 public:
  explicit NetcdfWriter(TemporaryFile& file);

  [[nodiscard]] hid_t root() const { return *root_; }
  void add_group(const std::string& name);
  /// One that has no labels.
  void add_dimension(const std::string& name, std::size_t size);
  /// An array that is its own dimension. Its values are to be of the type of `like`.
  Handle add_coordinate(const std::string& name, std::size_t size, const Array& like);
  Handle add_array(const std::string& name, const Texts& dimensions, const Array& like);
  void write(hid_t array, const Array& values, Rows rows = {});
  /// An array of one text, of at most kLongestText bytes.
  void add_text(const std::string& name, const ScratchFile& text);
  void set_attribute(hid_t object, const char* name, const std::string& value);
  void set_attribute(hid_t object, const char* name, std::uint64_t value);

  /// Every handle that it gave out must be gone. Returns the size of the file.
  std::uint64_t close();

  static constexpr std::uint64_t kLongestText = (std::uint64_t{1} << 31) - 1;  // that NumPy can hold

 private:
  struct User {
    hobj_ref_t dataset;
    int dimension;
  };
  struct Dimension {
    std::size_t size;
    hobj_ref_t reference;
    std::vector<User> users;
  };

  void reserve(std::uint64_t bytes);
  Handle create(const std::string& name, const std::vector<hsize_t>& shape, hid_t type, bool is_written = true);
  void make_dimension(hid_t dataset, const std::string& name, std::size_t size, const std::string& label);
  [[nodiscard]] hobj_ref_t reference_to(const std::string& name) const;

  TemporaryFile& file_;
  std::optional<Handle> root_;
  std::uint64_t reserved_ = 0;
  std::map<std::string, Dimension> dimensions_;
};

}  // namespace giveortake::hdf5

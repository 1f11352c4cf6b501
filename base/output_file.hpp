#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "base/document.hpp"
#include "base/sink.hpp"

namespace giveortake {

/// Hidden, and removed unless it is renamed. Whatever fails throws std::system_error.
class TemporaryFile {
 public:
  /// The folder may be one that other users share, so only a file that is to be kept follows the umask.
  enum class Readers { kOwner, kAsUmaskAllows };

  explicit TemporaryFile(const std::filesystem::path& folder) : TemporaryFile(folder, "", Readers::kOwner) {}
  /// Its name has the tag in it, and it is locked for as long as it is open.
  TemporaryFile(const std::filesystem::path& folder, const std::string& tag, Readers readers);
  /// Removes those with that tag whose writers were killed.
  static void sweep(const std::filesystem::path& folder, const std::string& tag);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void write(std::uint64_t offset, std::string_view bytes);
  void read(std::uint64_t offset, std::span<char> bytes) const;
  /// Makes sure that the disk has room for these.
  void reserve(std::uint64_t offset, std::uint64_t bytes);
  void truncate(std::uint64_t bytes);
  /// Atomic, for a target in the same folder.
  void become(const std::filesystem::path& target);

 private:
  std::filesystem::path path_;
  int descriptor_;
};

/// Throws std::runtime_error if it cannot.
void write_to_standard_output(std::string_view text);

/// A path that will get a whole file or none. Whatever was there stays until the new file is safely on the disk.
/// The path "-" is standard output, which takes only text.
class OutputFile {
 public:
  /// Tries the path now, so that a mistake shows before the work. It may not be one of the run's `inputs`.
  /// Throws InputError.
  OutputFile(const std::string& path, std::span<const std::string> inputs);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_standard_output() const { return name_ == kStandardStream; }
  /// Throws InputError for standard output.
  void require_file() const;
  /// Throws InputError if both are one file.
  void require_apart_from(const OutputFile& other) const;

  [[nodiscard]] std::filesystem::path folder() const { return target_.parent_path(); }

  void build(const std::function<void(TemporaryFile&)>& fill) const;
  void write(const std::function<void(const Sink&)>& produce) const;
  void write(std::string_view text) const {
    write([&](const Sink& sink) { sink(text); });
  }

 private:
  [[nodiscard]] std::string tag() const;

  std::string name_;
  std::filesystem::path target_;
};

}  // namespace giveortake

#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace giveortake {

/// A path that will get a whole file or none. Whatever was there stays until the new file is safely on the disk.
class OutputFile {
 public:
  /// Tries the path now, so that a mistake shows before the work. It may not be one of the run's `inputs`.
  /// Throws InputError.
  OutputFile(const std::string& path, std::span<const std::string> inputs);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Throws InputError if both are one file.
  void require_apart_from(const OutputFile& other) const;

  void write(std::span<const char> bytes) const;

 private:
  std::string name_;
  std::filesystem::path target_;
};

}  // namespace giveortake

#pragma once

#include <optional>

#include "base/output_file.hpp"

namespace giveortake {

/// Bytes that may be too many to hold. A few stay in memory; more go to a file with no name, which ends with us.
class ScratchFile {
 public:
  explicit ScratchFile(std::size_t most_in_memory = 1 << 20) : most_in_memory_(most_in_memory) {}

  /// For a program, before any is used. By default it is the system's, which TMPDIR sets.
  static void use_folder(std::string folder);
  static std::string folder();

  [[nodiscard]] std::uint64_t size() const { return size_; }
  void write(std::uint64_t offset, std::string_view bytes);
  void append(std::string_view bytes) { write(size_, bytes); }
  void read(std::uint64_t offset, std::span<char> bytes) const;
  void copy_to(const Sink& sink) const;

 private:
  std::size_t most_in_memory_;
  std::uint64_t size_ = 0;
  std::string memory_;
  std::optional<TemporaryFile> file_;
};

}  // namespace giveortake

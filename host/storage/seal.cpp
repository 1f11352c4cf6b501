#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "host/results/checksum.hpp"
#include "host/storage/format.hpp"

namespace giveortake {
namespace {

constexpr std::string_view kMark = "giveortake seal ";
constexpr std::size_t kLength = kMark.size() + 16;
constexpr std::size_t kPiece = 1 << 20;

std::string read_piece(std::ifstream& file, std::size_t start, std::size_t length) {
  std::string bytes(length, 0);
  file.seekg(static_cast<std::streamoff>(start)).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

std::string seal_of(std::ifstream& file, std::size_t size) {
  Checksum checksum;
  for (std::size_t start = 0; start < size; start += kPiece)
    checksum.add(read_piece(file, start, std::min(kPiece, size - start)));
  return fmt::format("{}{:016x}", kMark, checksum.value());
}

}  // namespace

void seal(TemporaryFile& file, std::uint64_t size) {
  std::ifstream written(file.path(), std::ios::binary);
  const std::string text = seal_of(written, size);
  if (!written) throw std::system_error(std::make_error_code(std::errc::io_error));
  file.write(size, text);
}

bool has_broken_seal(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (file.tellg() < static_cast<std::streamoff>(kLength)) return false;
  const std::size_t size = static_cast<std::size_t>(file.tellg()) - kLength;
  const std::string found = read_piece(file, size, kLength);
  return found.starts_with(kMark) && found != seal_of(file, size);
}

}  // namespace giveortake

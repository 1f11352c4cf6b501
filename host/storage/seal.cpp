#include "host/storage/seal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "host/results/checksum.hpp"

namespace giveortake {
namespace {

constexpr std::string_view kMark = "giveortake seal ";
constexpr std::size_t kLength = kMark.size() + 16;
constexpr std::size_t kPiece = 1 << 20;

/// `piece(start, length)` gives the file's bytes.
template <class Read>
std::string seal_of(std::size_t size, Read piece) {
  Checksum checksum;
  for (std::size_t start = 0; start < size; start += kPiece)
    checksum.add(piece(start, std::min(kPiece, size - start)));
  return fmt::format("{}{:016x}", kMark, checksum.value());
}

}  // namespace

void seal(std::vector<char>& file) {
  const std::string text = seal_of(
      file.size(), [&](std::size_t start, std::size_t length) { return std::string(&file[start], length); });
  file.insert(file.end(), text.begin(), text.end());
}

bool has_broken_seal(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (file.tellg() < static_cast<std::streamoff>(kLength)) return false;
  const std::size_t size = static_cast<std::size_t>(file.tellg()) - kLength;
  const auto piece = [&](std::size_t start, std::size_t length) {
    std::string bytes(length, 0);
    file.seekg(static_cast<std::streamoff>(start)).read(bytes.data(), std::ssize(bytes));
    return bytes;
  };
  const std::string found = piece(size, kLength);
  return found.starts_with(kMark) && found != seal_of(size, piece);
}

}  // namespace giveortake

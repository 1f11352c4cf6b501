#include "base/scratch_file.hpp"

#include <fmt/format.h>

#include "base/invariant.hpp"

namespace giveortake {
namespace {

std::string chosen_folder;

}  // namespace

void ScratchFile::use_folder(std::string folder) { chosen_folder = std::move(folder); }

std::string ScratchFile::folder() {
  return chosen_folder.empty() ? std::filesystem::temp_directory_path().string() : chosen_folder;
}

void ScratchFile::write(std::uint64_t offset, std::string_view bytes) {
  size_ = std::max<std::uint64_t>(size_, offset + bytes.size());
  if (size_ <= most_in_memory_) {
    memory_.resize(size_);
    bytes.copy(&memory_[offset], bytes.size());
    return;
  }
  try {
    if (!file_) {
      std::filesystem::remove(file_.emplace(folder()).path());  // so that even a kill leaves nothing behind
      file_->write(0, memory_);
      std::string().swap(memory_);
    }
    file_->write(offset, bytes);
  } catch (const std::system_error& error) {
    throw std::runtime_error(fmt::format("cannot keep a scratch file in '{}': {}. Make room there{}", folder(),
                                         error.code().message(),
                                         chosen_folder.empty() ? ", or set TMPDIR to another folder" : ""));
  }
}

void ScratchFile::read(std::uint64_t offset, std::span<char> bytes) const {
  invariant(offset + bytes.size() <= size_, "only what was written is read");
  if (file_) return file_->read(offset, bytes);
  memory_.copy(bytes.data(), bytes.size(), offset);
}

void ScratchFile::copy_to(const Sink& sink) const {
  constexpr std::uint64_t kPieceBytes = 1 << 20;
  std::string piece;
  for (std::uint64_t done = 0; done < size_; done += piece.size()) {
    piece.resize(std::min(kPieceBytes, size_ - done));
    read(done, piece);
    sink(piece);
  }
}

}  // namespace giveortake

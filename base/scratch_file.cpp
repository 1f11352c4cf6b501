#include "base/scratch_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <utility>

#include "base/invariant.hpp"

namespace giveortake {
namespace {

std::string chosen_folder;

void require(bool succeeded) {
  if (succeeded) return;
  const std::string cause = std::strerror(errno);
  throw std::runtime_error(fmt::format("cannot keep a scratch file in '{}': {}. Make room there{}",
                                       ScratchFile::folder(), cause,
                                       chosen_folder.empty() ? ", or set TMPDIR to another folder" : ""));
}

std::FILE* open_unnamed() {
  std::string path = ScratchFile::folder() + "/.giveortake-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  require(descriptor >= 0);
  unlink(path.c_str());
  return fdopen(descriptor, "w+");
}

/// Calls pread or pwrite until all the bytes have moved.
template <class Byte, class Move>
void transfer(Move move, std::FILE* file, std::uint64_t offset, std::span<Byte> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t moved = move(fileno(file), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    require(moved > 0 || (moved < 0 && errno == EINTR));
    done += static_cast<std::size_t>(std::max<ssize_t>(moved, 0));
  }
}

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
  if (!file_) {
    file_.reset(open_unnamed());
    transfer<const char>(pwrite, file_.get(), 0, memory_);
    std::string().swap(memory_);
  }
  transfer<const char>(pwrite, file_.get(), offset, bytes);
}

void ScratchFile::read(std::uint64_t offset, std::span<char> bytes) const {
  invariant(offset + bytes.size() <= size_, "only what was written is read");
  if (file_) return transfer(pread, file_.get(), offset, bytes);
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

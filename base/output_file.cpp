#include "base/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <random>
#include <utility>

#include "base/input_error.hpp"

namespace giveortake {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

/// Calls pread or pwrite until all the bytes have moved.
template <class Byte, class Move>
void transfer(Move move, int descriptor, std::uint64_t offset, std::span<Byte> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t moved = move(descriptor, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    require(moved > 0 || (moved < 0 && errno == EINTR));
    done += static_cast<std::size_t>(std::max<ssize_t>(moved, 0));
  }
}

}  // namespace

TemporaryFile::TemporaryFile(const fs::path& folder, Readers readers)
    : path_(folder / fmt::format(".giveortake-{}-{:08x}.partial", getpid(), std::random_device()())),
      descriptor_(
          open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, readers == Readers::kOwner ? 0600 : 0666)) {
  require(descriptor_ >= 0);
}

TemporaryFile::~TemporaryFile() {
  if (descriptor_ >= 0) close(descriptor_);
  unlink(path_.c_str());
}

void TemporaryFile::write(std::uint64_t offset, std::string_view bytes) {
  transfer<const char>(pwrite, descriptor_, offset, bytes);
}

void TemporaryFile::read(std::uint64_t offset, std::span<char> bytes) const {
  transfer(pread, descriptor_, offset, bytes);
}

void TemporaryFile::reserve(std::uint64_t offset, std::uint64_t bytes) {
  do {
    errno = posix_fallocate(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(bytes));
  } while (errno == EINTR);
  require(errno == 0 || errno == EOPNOTSUPP || errno == EINVAL);  // some file systems cannot promise room
}

void TemporaryFile::truncate(std::uint64_t bytes) {
  require(ftruncate(descriptor_, static_cast<off_t>(bytes)) == 0);
}

void TemporaryFile::become(const fs::path& target) {
  require(fsync(descriptor_) == 0);
  require(close(std::exchange(descriptor_, -1)) == 0);
  std::error_code ignored;
  if (fs::exists(target, ignored)) fs::permissions(path_, fs::status(target).permissions(), ignored);
  require(rename(path_.c_str(), target.c_str()) == 0);
}

OutputFile::OutputFile(const std::string& path, std::span<const std::string> inputs) : name_(path) {
  const auto refuse = [&](const std::string& why, const char* hint) {
    return InputError(fmt::format("cannot write '{}': {}", path, why), hint);
  };
  try {
    target_ = fs::weakly_canonical(fs::absolute(path));  // a link is followed, not replaced
    if (!target_.has_filename() || (fs::exists(target_) && !fs::is_regular_file(target_))) {
      throw refuse("it is a folder or a device, not a file", "give a file name, such as result.h5");
    }
    for (const std::string& input : inputs) {
      if (std::error_code ignored; fs::equivalent(input, target_, ignored))
        throw refuse("it is one of this run's own inputs", "choose another name");
    }
    require(!fs::exists(target_) || access(target_.c_str(), W_OK) == 0);
    const TemporaryFile trial(folder());
  } catch (const std::system_error& error) {
    throw refuse(error.code().message(), "choose a folder that exists and that you may write to");
  }
}

void OutputFile::require_apart_from(const OutputFile& other) const {
  if (target_ == other.target_)
    throw InputError(fmt::format("two outputs would both be written to '{}'", name_),
                     "give each a name of its own");
}

void OutputFile::write(const std::function<void(const Sink&)>& produce) const {
  build([&](TemporaryFile& file) {
    std::uint64_t size = 0;
    produce([&](std::string_view piece) { file.write(std::exchange(size, size + piece.size()), piece); });
  });
}

void OutputFile::build(const std::function<void(TemporaryFile&)>& fill) const {
  try {
    TemporaryFile file(folder(), TemporaryFile::Readers::kAsUmaskAllows);
    fill(file);
    file.become(target_);
  } catch (const std::system_error& error) {
    throw std::runtime_error(
        fmt::format("cannot write '{}': {}. Any earlier file there is untouched", name_, error.code().message()));
  }
}

}  // namespace giveortake

#include "base/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <random>
#include <utility>

#include "base/input_error.hpp"

namespace giveortake {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

std::string start_of_name(const std::string& tag) { return ".giveortake-" + tag + "-"; }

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

TemporaryFile::TemporaryFile(const fs::path& folder, const std::string& tag, Readers readers)
    : path_(folder / fmt::format("{}{}-{:08x}.partial", start_of_name(tag), getpid(), std::random_device()())),
      descriptor_(
          open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, readers == Readers::kOwner ? 0600 : 0666)) {
  require(descriptor_ >= 0);
  flock(descriptor_, LOCK_EX | LOCK_NB);  // where there are no locks, a sweep gets none either
}

void TemporaryFile::sweep(const fs::path& folder, const std::string& tag) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(start_of_name(tag)) || !name.ends_with(".partial")) continue;
    const int descriptor = open(entry.path().c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) continue;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(entry.path().c_str());
    close(descriptor);
  }
}

TemporaryFile::~TemporaryFile() {
  close(descriptor_);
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
  std::error_code ignored;
  if (fs::exists(target, ignored)) fs::permissions(path_, fs::status(target).permissions(), ignored);
  require(rename(path_.c_str(), target.c_str()) == 0);
}

void write_to_standard_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw std::runtime_error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

OutputFile::OutputFile(const std::string& path, std::span<const std::string> inputs) : name_(path) {
  if (is_standard_output()) return;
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
    TemporaryFile::sweep(folder(), tag());
    const TemporaryFile trial(folder(), tag(), TemporaryFile::Readers::kOwner);
  } catch (const std::system_error& error) {
    throw refuse(error.code().message(), "choose a folder that exists and that you may write to");
  }
}

/// A hash, since the name itself may be as long as a name can be.
std::string OutputFile::tag() const { return fmt::format("{:016x}", fs::hash_value(target_.filename())); }

void OutputFile::require_file() const {
  if (is_standard_output())
    throw InputError("an HDF5 file cannot go to standard output", "give it a name; --json and '--csv -' print");
}

void OutputFile::require_apart_from(const OutputFile& other) const {
  if (target_ == other.target_)
    throw InputError(fmt::format("two outputs would both be written to '{}'", name_),
                     "give each a name of its own");
}

void OutputFile::write(const std::function<void(const Sink&)>& produce) const {
  if (is_standard_output()) return produce(write_to_standard_output);
  build([&](TemporaryFile& file) {
    std::uint64_t size = 0;
    produce([&](std::string_view piece) { file.write(std::exchange(size, size + piece.size()), piece); });
  });
}

void OutputFile::build(const std::function<void(TemporaryFile&)>& fill) const {
  require_file();
  try {
    TemporaryFile file(folder(), tag(), TemporaryFile::Readers::kAsUmaskAllows);
    fill(file);
    file.become(target_);
  } catch (const std::system_error& error) {
    throw std::runtime_error(
        fmt::format("cannot write '{}': {}. Any earlier file there is untouched", name_, error.code().message()));
  }
}

}  // namespace giveortake

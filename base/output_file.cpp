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

/// Hidden, beside its target so that renaming it is atomic, and removed unless it is renamed.
class TemporaryFile {
 public:
  explicit TemporaryFile(const fs::path& target)
      : path_(target.parent_path() /
              fmt::format(".giveortake-{}-{:08x}.partial", getpid(), std::random_device()())),
        descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
    require(descriptor_ >= 0);
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    if (descriptor_ >= 0) close(descriptor_);
    unlink(path_.c_str());
  }

  void become(const fs::path& target, std::span<const char> bytes) {
    while (!bytes.empty()) {
      const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
      require(written >= 0 || errno == EINTR);
      if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
    require(fsync(descriptor_) == 0);
    require(close(std::exchange(descriptor_, -1)) == 0);
    std::error_code ignored;
    if (fs::exists(target, ignored)) fs::permissions(path_, fs::status(target).permissions(), ignored);
    require(rename(path_.c_str(), target.c_str()) == 0);
  }

 private:
  fs::path path_;
  int descriptor_;
};

}  // namespace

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
    const TemporaryFile trial(target_);
  } catch (const std::system_error& error) {
    throw refuse(error.code().message(), "choose a folder that exists and that you may write to");
  }
}

void OutputFile::require_apart_from(const OutputFile& other) const {
  if (target_ == other.target_)
    throw InputError(fmt::format("two outputs would both be written to '{}'", name_),
                     "give each a name of its own");
}

void OutputFile::write(std::span<const char> bytes) const {
  try {
    TemporaryFile(target_).become(target_, bytes);
  } catch (const std::system_error& error) {
    throw std::runtime_error(
        fmt::format("cannot write '{}': {}. Any earlier file there is untouched", name_, error.code().message()));
  }
}

}  // namespace giveortake

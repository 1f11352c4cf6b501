// Linking librsvg would load GLib, Pango and Cairo at the start of every command, so its program is called instead.
#include "host/storage/svg_conversion.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/input_error.hpp"

namespace giveortake {
namespace {

struct Close {
  void operator()(std::FILE* file) const { std::ignore = std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

File temporary_file(const std::string& bytes) {
  File file(std::tmpfile());
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) < bytes.size() ||
      std::fseek(file.get(), 0, SEEK_SET) != 0)
    throw std::system_error(errno, std::generic_category(), "a temporary file could not be written");
  return file;
}

}  // namespace

std::string converted_svg(const std::string& svg, const std::string& format) {
  const File in = temporary_file(svg);
  const File out = temporary_file("");
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, fileno(in.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, fileno(out.get()), STDOUT_FILENO);
  std::string program = "rsvg-convert";
  std::string zoom = format == "png" ? "--zoom=3" : "--zoom=1";
  std::string as_format = "--format=" + format;
  const std::array<char*, 4> arguments{program.data(), zoom.data(), as_format.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) {
    throw InputError("a PDF or a PNG needs the program rsvg-convert, which could not be started",
                     "install librsvg (librsvg2-bin on Debian), or use the PNG link under the chart in a report");
  }
  if (int status = 0; waitpid(child, &status, 0) != child || status != 0)
    throw std::runtime_error("rsvg-convert could not draw the chart");
  std::string bytes(lseek(fileno(out.get()), 0, SEEK_END), '\0');
  if (pread(fileno(out.get()), bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    throw std::runtime_error("the chart that rsvg-convert drew could not be read");
  return bytes;
}

}  // namespace giveortake

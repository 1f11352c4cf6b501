// What every command needs: its request, the terminal, Ctrl-C, and files written whole.
#pragma once

#include "base/output_file.hpp"
#include "host/analyses/analysis.hpp"
#include "host/frontends/cli/commands.hpp"
#include "host/frontends/cli/progress.hpp"

namespace giveortake::cli {

void print(std::string_view text);
void print_written(const OutputFile& file);
void print_warnings(const std::vector<std::string>& warnings);

/// Throws InputError.
Request request_from(const Arguments& arguments);

/// From now on, the first Ctrl-C or SIGTERM sets the flag that is returned; a second has its usual effect.
const std::atomic<bool>& catch_interruptions();

/// Returns `work(engine, observer)`, showing its progress and letting Ctrl-C stop it.
template <class Work>
auto watched(const Work& work) {
  const std::atomic<bool>& interrupted = catch_interruptions();
  Engine engine;
  ProgressLine line;
  auto found = work(engine, Observer{&interrupted, [&](const Progress& progress) { line.update(progress); }});
  if (interrupted) throw Cancelled();
  return found;
}

/// The files of -o, --report and --csv, tried before the work, and the screen.
class Delivery {
 public:
  /// Throws InputError if a file cannot be written, or is one of `inputs`.
  Delivery(const Arguments& arguments, std::span<const std::string> inputs);

  /// If either a file or the screen fails, the answer still reaches the other.
  Status deliver(const Answer& answer) const;

 private:
  [[nodiscard]] bool replaces_screen() const;
  void write_files(const Answer& answer) const;

  const Arguments& arguments_;
  std::optional<OutputFile> hdf5_;
  std::optional<OutputFile> report_;
  std::optional<OutputFile> csv_;
};

Page::Form form_for(const Arguments& arguments);
Status show(const Answer& answer, const Arguments& arguments);

}  // namespace giveortake::cli

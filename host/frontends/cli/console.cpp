#include "host/frontends/cli/console.hpp"

#include <fmt/format.h>

#include <csignal>

#include "base/text.hpp"
#include "host/storage/storage.hpp"
#include "host/views/text/render.hpp"

namespace giveortake::cli {
namespace {

std::atomic<bool> interrupted;

Status report(const InputError& error) {
  const std::string place = error.place().str();
  fmt::print(stderr, "{}error: {}\n", place.empty() ? "" : printable(place) + ": ", printable(error.what()));
  std::fputs(error.place().excerpt().c_str(), stderr);
  if (!error.hint().empty()) fmt::print(stderr, "  hint: {}\n", printable(error.hint()));
  return kWrongInput;
}

std::string journal_for(const Arguments& arguments) {
  const std::string beside = arguments.output.value_or(arguments.csv.value_or(""));
  return beside.empty() || beside == kStandardStream ? "" : beside + ".journal";
}

Status show_faults(const Answer& answer) {
  answer.print_faults([](std::string_view line) { fmt::print(stderr, "{}", line); });
  return answer.has_refusals() ? kRowsRefused : kDone;
}

}  // namespace

const std::atomic<bool>& catch_interruptions() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit then shows as a failed write, which is cleaned up
  return interrupted;
}

void print(std::string_view text) { write_to_standard_output(text); }

void print_written(const OutputFile& file) {
  if (!file.is_standard_output()) fmt::print(stderr, "Wrote {}\n", printable(file.name()));
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", printable(warning));
}

Request request_from(const Arguments& arguments) {
  Request request{.read_binary_draws = read_hdf5_draws};
  request.keep_samples = arguments.output.has_value();
  request.needs_only_table = !arguments.output && !arguments.json;
  request.journal = journal_for(arguments);
  for (const auto& [name, text] : arguments.declared) {
    const OptionHelp& option = option_named(name);
    request.give(name, text, {option.is_in(option_groups::kOperands) ? "" : option.flag()});
  }
  return request;
}

Page::Form form_for(const Arguments& arguments) {
  return arguments.latex ? Page::Form::kLatex
                         : (arguments.markdown ? Page::Form::kMarkdown : Page::Form::kTerminal);
}

Status show(const Answer& answer, const Arguments& arguments) {
  if (arguments.json) {
    answer.write_json(print);
    print("\n");
  } else if (arguments.statement || arguments.model_card) {
    print(arguments.statement ? render_statement(answer.one_run(), form_for(arguments))
                              : render_model_card(answer.one_run()));
  } else {
    answer.print(form_for(arguments), print);
  }
  return show_faults(answer);
}

Delivery::Delivery(const Arguments& arguments, std::span<const std::string> inputs) : arguments_(arguments) {
  if (arguments.output) hdf5_.emplace(*arguments.output, inputs).require_file();
  if (arguments.report) report_.emplace(*arguments.report, inputs);
  if (arguments.csv) csv_.emplace(*arguments.csv, inputs);
  if (hdf5_ && report_) hdf5_->require_apart_from(*report_);
  if (hdf5_ && csv_) hdf5_->require_apart_from(*csv_);
  if (report_ && csv_) report_->require_apart_from(*csv_);
  if (replaces_screen() && (arguments.json || form_for(arguments) != Page::Form::kTerminal || arguments.statement ||
                            arguments.model_card))
    throw InputError("two outputs would both go to standard output", "give a file's name in place of -");
  // The system's own may be small, or be memory.
  if (hdf5_ || (csv_ && !csv_->is_standard_output())) ScratchFile::use_folder((hdf5_ ? hdf5_ : csv_)->folder());
}

bool Delivery::replaces_screen() const {
  return (csv_ && csv_->is_standard_output()) || (report_ && report_->is_standard_output());
}

void Delivery::write_files(const Answer& answer) const {
  if (hdf5_) save(answer, *hdf5_);
  if (csv_) csv_->write([&](const Sink& sink) { answer.write_csv(sink); });
  if (Engine engine; report_) report_->write(answer.report(engine, {}));
}

Status Delivery::deliver(const Answer& answer) const {
  try {
    write_files(answer);
  } catch (const std::exception&) {
    if (!replaces_screen()) show(answer, arguments_);
    throw;
  }
  const Status status = replaces_screen() ? show_faults(answer) : show(answer, arguments_);
  for (const auto* file : {&hdf5_, &report_, &csv_}) {
    if (*file) print_written(**file);
  }
  return status;
}

Status execute(Status (*command)(const Arguments&), const Arguments& arguments) {
  skip_hdf5_cleanup_at_exit();
  try {
    return command(arguments);
  } catch (const InputError& error) {
    return report(error);
  } catch (const Cancelled&) {
    std::fputs((arguments.command != "batch" && arguments.command != "sweep") || journal_for(arguments).empty()
                   ? "Interrupted; nothing was written.\n"
                   : "Interrupted. The finished rows are kept; add --resume to go on.\n",
               stderr);
    return kInterrupted;
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory; lower --keep or --threads, thin any large table, or ask for more\n", stderr);
    return kFailed;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", printable(error.what()));
    return kFailed;
  }
}

Status refuse_call(const std::string& cause, const std::string& hint) { return report(InputError(cause, hint)); }

std::string version_line() { return fmt::format("giveortake {}", version()); }

}  // namespace giveortake::cli

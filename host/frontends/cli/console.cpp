#include "host/frontends/cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/text.hpp"
#include "host/results/json.hpp"
#include "host/views/html/report.hpp"
#include "host/views/text/batch_tables.hpp"
#include "host/views/text/run_screen.hpp"
#include "host/views/text/tables.hpp"

namespace giveortake::cli {
namespace {

std::atomic<bool> interrupted;

std::string rendered(const Result& result, const Arguments& arguments) {
  if (arguments.json) return to_json(result) + "\n";
  if (arguments.methods) return render_methods(result);
  if (result.comparison) return render_comparison(result, form_of(arguments));
  return arguments.markdown ? render_markdown(result) : render_result(result);
}

Status report(const InputError& error) {
  const std::string place = error.place().str();
  fmt::print(stderr, "{}error: {}\n", place.empty() ? "" : printable(place) + ": ", printable(error.what()));
  std::fputs(error.place().excerpt().c_str(), stderr);
  if (!error.hint().empty()) fmt::print(stderr, "  hint: {}\n", printable(error.hint()));
  return kWrongInput;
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

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::runtime_error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", printable(warning));
}

Page::Form form_of(const Arguments& arguments) {
  return arguments.markdown ? Page::Form::kMarkdown : Page::Form::kTerminal;
}

Settings settings_from(const Arguments& arguments) {
  Settings settings;
  for (const auto& [option, text] : arguments.settings)
    settings[replaced(option, "-", "_")] = {text, {"--" + option}};
  return settings;
}

Request request_from(const Arguments& arguments) {
  Request request{Resolver().scenario(arguments.subject), arguments.changes, settings_from(arguments)};
  request.changes.set = {arguments.set.begin(), arguments.set.end()};
  if (arguments.draws == "") throw InputError("the file name is empty", "give a CSV or HDF5 file", {"--draws"});
  request.draws = arguments.draws.value_or("");
  request.keep_samples = arguments.output.has_value();
  return request;
}

Status show(const Stored& answer, const Arguments& arguments) {
  if (const Result* result = std::get_if<Result>(&answer)) {
    print(rendered(*result, arguments));
    print_warnings(result->warnings);
    return kDone;
  }
  if (const Shard* shard = std::get_if<Shard>(&answer)) {
    print(arguments.json ? to_json(shard->share) + "\n"
                         : fmt::format("Shard {} of {} is done. 'giveortake merge' joins them.\n",
                                       shard->share.number, shard->share.count));
    print_warnings(shard->start.warnings);
    return kDone;
  }
  const auto& batch = std::get<Batch>(answer);
  print(arguments.json ? to_json(batch) + "\n"
                       : (arguments.dry_run ? render_rehearsal(batch) : render_batch(batch)));
  std::fputs(render_batch_faults(batch).c_str(), stderr);
  return std::ranges::all_of(batch.rows, [](const BatchRow& row) { return row.error.empty(); }) ? kDone
                                                                                                : kRowsRefused;
}

Delivery::Delivery(const Arguments& arguments, std::span<const std::string> inputs) : arguments_(arguments) {
  if (arguments.output) hdf5_.emplace(*arguments.output, inputs);
  if (arguments.report) report_.emplace(*arguments.report, inputs);
  if (arguments.csv) csv_.emplace(*arguments.csv, inputs);
  if (hdf5_ && report_) hdf5_->require_apart_from(*report_);
  if (hdf5_ && csv_) hdf5_->require_apart_from(*csv_);
}

void Delivery::write_files(const Stored& answer) const {
  if (hdf5_) hdf5_->write(std::visit([](const auto& record) { return to_hdf5(record); }, answer));
  if (csv_) csv_->write(batch_as_csv(std::get<Batch>(answer)));
  if (!report_) return;
  Engine engine;
  report_->write(report_page(std::get<Result>(answer), engine));
}

Status Delivery::deliver(const Stored& answer) const {
  try {
    write_files(answer);
  } catch (const std::exception&) {
    show(answer, arguments_);
    throw;
  }
  const Status status = show(answer, arguments_);
  for (const auto* file : {&hdf5_, &report_, &csv_}) {
    if (*file) fmt::print(stderr, "Wrote {}\n", printable((*file)->name()));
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
    std::fputs(arguments.table.empty() || !(arguments.output || arguments.csv)
                   ? "Interrupted; nothing was written.\n"
                   : "Interrupted. The finished rows are kept; add --resume to go on.\n",
               stderr);
    return kInterrupted;
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory; lower --keep or --threads\n", stderr);
    return kFailed;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", printable(error.what()));
    return kFailed;
  }
}

Status refuse_call(const std::string& cause, const std::string& hint) { return report(InputError(cause, hint)); }

std::string version_line() { return fmt::format("giveortake {}", version()); }

}  // namespace giveortake::cli

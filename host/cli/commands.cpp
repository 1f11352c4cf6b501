#include "host/cli/commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "host/claims/check.hpp"
#include "host/claims/compare.hpp"
#include "host/claims/robustness.hpp"
#include "host/cli/server.hpp"
#include "host/pages/report.hpp"
#include "host/results/json.hpp"
#include "host/results/output_file.hpp"
#include "host/results/result_file.hpp"
#include "host/run.hpp"
#include "host/terminal/findings.hpp"
#include "host/terminal/format.hpp"
#include "host/terminal/listing.hpp"
#include "host/terminal/progress.hpp"
#include "host/terminal/screen.hpp"
#include "host/terminal/tables.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "scenarios/text.hpp"
#include "scenarios/toml.hpp"

namespace giveortake::cli {
namespace {

enum ExitStatus { kDone = 0, kFailed = 1, kWrongInput = 2, kInterrupted = 130 };

std::atomic<bool> interrupted;

/// The first Ctrl-C or SIGTERM stops the run cleanly; a second has its usual effect.
void catch_interruptions() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit then shows as a failed write, which is cleaned up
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

std::string rendered(const Result& result, const Arguments& arguments) {
  if (arguments.json) return to_json(result) + "\n";
  if (arguments.methods) return render_methods(result);
  if (result.comparison) return render_comparison(result, form_of(arguments));
  return arguments.markdown ? render_markdown(result) : render_result(result);
}

void print_result(const Result& result, const Arguments& arguments) {
  print(rendered(result, arguments));
  print_warnings(result.warnings);
}

Settings settings_from(const Arguments& arguments) {
  Settings settings;
  for (const auto& [option, text] : arguments.settings)
    settings[replaced(option, "-", "_")] = {text, {"--" + option}};
  return settings;
}

void write(const OutputFile& file, std::span<const char> bytes) {
  file.write(bytes);
  fmt::print(stderr, "Wrote {}\n", printable(file.name()));
}

Request request_from(const Arguments& arguments) {
  Request request{Resolver().scenario(arguments.subject), arguments.changes, settings_from(arguments)};
  if (arguments.draws == "") throw InputError("the file name is empty", "give a CSV or HDF5 file", {"--draws"});
  request.draws = arguments.draws.value_or("");
  request.keep_samples = arguments.output.has_value();
  return request;
}

/// Returns `work(engine, observer)`, showing its progress and letting Ctrl-C stop it.
template <class Work>
auto watched(Work work) {
  catch_interruptions();
  Engine engine;
  ProgressLine line;
  auto found = work(engine, Observer{&interrupted, [&](const Progress& progress) { line.update(progress); }});
  if (interrupted) throw Cancelled();
  return found;
}

std::string page_for(const Result& result) {
  return watched([&](Engine& engine, const Observer& observer) { return report_page(result, engine, observer); });
}

template <class Work>
void deliver_result(const Arguments& arguments, const Scenario& scenario, Work work) {
  std::optional<OutputFile> file;
  if (arguments.output) file.emplace(*arguments.output, scenario.files_read);
  std::optional<OutputFile> page;
  if (arguments.report) page.emplace(*arguments.report, scenario.files_read);
  if (file && page) file->require_apart_from(*page);
  const Result result = watched(work);
  // If either the file or the screen fails, the answer still reaches the other.
  try {
    if (file) file->write(to_hdf5(result));
    if (page) page->write(page_for(result));
  } catch (const std::exception&) {
    print_result(result, arguments);
    throw;
  }
  print_result(result, arguments);
  for (const auto& name : {arguments.output, arguments.report}) {
    if (name) fmt::print(stderr, "Wrote {}\n", printable(*name));
  }
}

template <class Judge, class Render>
void deliver_finding(const Arguments& arguments, Judge judge, Render render) {
  const Prepared prepared = prepare(request_from(arguments));
  const auto found = watched(
      [&](Engine& engine, const Observer& observer) { return judge(prepared, arguments.claim, engine, observer); });
  print(arguments.json ? to_json(found) + "\n" : render(found, form_of(arguments)));
  print_warnings(found.warnings);
}

int report(const InputError& error) {
  const std::string place = error.place().str();
  fmt::print(stderr, "{}error: {}\n", place.empty() ? "" : printable(place) + ": ", printable(error.what()));
  if (!error.hint().empty()) fmt::print(stderr, "  hint: {}\n", printable(error.hint()));
  return kWrongInput;
}

}  // namespace

void run_command(const Arguments& arguments) {
  const Prepared prepared = prepare(request_from(arguments));
  deliver_result(arguments, prepared.model.scenario,
                 [&](Engine& engine, const Observer& observer) { return run(prepared, engine, observer); });
}

void compare_command(const Arguments& arguments) {
  const PreparedComparison both =
      prepare_comparison(request_from(arguments), Resolver().scenario(arguments.second), arguments.shared);
  deliver_result(arguments, both.prepared.model.scenario,
                 [&](Engine& engine, const Observer& observer) { return compare(both, engine, observer); });
}

void check_command(const Arguments& arguments) { deliver_finding(arguments, check, render_check); }

void robustness_command(const Arguments& arguments) { deliver_finding(arguments, robustness, render_robustness); }

void list_command(const Arguments& arguments) {
  const std::vector<CatalogueEntry> entries = search_catalogue(arguments.subject);
  print(arguments.json ? to_json(entries) + "\n" : render_listing(entries, arguments.subject));
}

void print_command(const Arguments& arguments) {
  const Model model =
      check_scenario(resolve(Resolver().scenario(arguments.subject), arguments.changes), nullptr, true);
  Options options;
  apply_settings(model.scenario.run, options);
  print(write_toml(model.scenario));
  print_warnings(model.warnings);
}

void show_command(const Arguments& arguments) { print_result(read_result(arguments.subject), arguments); }

void report_command(const Arguments& arguments) {
  const Result result = read_result(arguments.subject);
  const OutputFile file(*arguments.output, std::array{arguments.subject});
  write(file, page_for(result));
}

void plot_command(const Arguments& arguments) {
  const Result result = read_result(arguments.subject);
  const OutputFile file(*arguments.output, std::array{arguments.subject});
  const std::string name = arguments.chart_of.value_or(result.leading_output());
  const Chart chart = require_chart(result, name, arguments.chart);
  const std::string suffix = lowercase(std::filesystem::path(*arguments.output).extension().string());
  if (suffix != ".svg" && suffix != ".csv")
    throw InputError("a chart is written as .svg, or its data as .csv", "other programs can convert the SVG",
                     {"-o"});
  write(file, suffix == ".csv" ? chart.csv : chart.svg);
}

void serve_command(const Arguments& arguments) {
  std::optional<Document> own;
  if (!arguments.subject.empty())
    own = {arguments.subject, write_toml(prepare(request_from(arguments)).model.scenario)};
  Workshop workshop(own, settings_from(arguments));
  serve(workshop, arguments.port,
        [](const std::string& address) { print("The workshop is at " + address + " (Ctrl-C stops it)\n"); });
}

void devices_command(const Arguments& arguments) {
  std::vector<Device> devices{
      {"cpu", fmt::format("{} cores; SIMD targets {}", allowed_cores(), listed(simd_targets(), ", ")), true}};
  const GpuSurvey survey = survey_gpus();
  if (survey.gpus.empty()) devices.push_back({"cuda", "", false, survey.obstacle});
  for (const Gpu& gpu : survey.gpus) {
    devices.push_back(
        {fmt::format("cuda:{}", gpu.index),
         fmt::format("{}, compute capability {}, {} GiB", gpu.name, gpu.capability, (gpu.memory + (1 << 29)) >> 30),
         gpu.obstacle.empty(), gpu.obstacle});
  }
  if (arguments.json) return print(to_json(devices) + "\n");
  Table table("ll");
  for (const Device& device : devices) {
    table.add_row({device.name, device.description + (device.usable ? ""
                                                                    : (device.description.empty() ? "" : "; ") +
                                                                          ("cannot be used: " + device.reason))});
  }
  print(table.str());
}

int execute(void (*command)(const Arguments&), const Arguments& arguments) {
  try {
    command(arguments);
    return kDone;
  } catch (const InputError& error) {
    return report(error);
  } catch (const Cancelled&) {
    std::fputs("Interrupted; nothing was written.\n", stderr);
    return kInterrupted;
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory; lower --keep or --threads\n", stderr);
    return kFailed;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", printable(error.what()));
    return kFailed;
  }
}

int refuse_call(const std::string& cause, const std::string& hint) { return report(InputError(cause, hint)); }

std::string version_line() { return fmt::format("giveortake {}", version()); }

}  // namespace giveortake::cli

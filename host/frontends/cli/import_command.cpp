#include "base/records/json.hpp"
#include "host/frontends/cli/console.hpp"

namespace giveortake::cli {

Status import_command(const Arguments& arguments) {
  ImportRequest request = arguments.import;
  request.changes = request_from(arguments).changes;
  std::vector<std::string> inputs = request.logs;
  inputs.insert(inputs.end(), request.changes.with.begin(), request.changes.with.end());
  if (!request.intensity.empty()) inputs.push_back(request.intensity);
  std::optional<OutputFile> file;
  if (arguments.output && *arguments.output != kStandardStream) file.emplace(*arguments.output, inputs);

  Imported imported = import_logs(request);
  // Run once, so that what is written is known to run, and the log's own figure is held against ours.
  const Prepared prepared = prepare({.scenario = {"the imported scenario", imported.scenario}});
  const Result trial =
      watched([&](Engine& engine, const Observer& observer) { return propagate(prepared, engine, observer); });
  std::ranges::copy(trial.warnings, std::back_inserter(imported.warnings));

  if (file) file->write(imported.scenario);
  print(arguments.json ? to_json(imported) + "\n" : imported.scenario);
  print_warnings(imported.warnings);
  if (file) print_written(*file);
  return kDone;
}

}  // namespace giveortake::cli

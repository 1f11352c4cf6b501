// The commands that show what exists already.

#include <fmt/format.h>

#include "base/text.hpp"
#include "host/frontends/cli/console.hpp"
#include "host/results/json.hpp"
#include "host/views/html/report.hpp"
#include "host/views/text/listing.hpp"
#include "host/views/wording/format.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "scenarios/layers/toml.hpp"

namespace giveortake::cli {
namespace {

void write(const OutputFile& file, std::span<const char> bytes) {
  file.write(bytes);
  fmt::print(stderr, "Wrote {}\n", printable(file.name()));
}

}  // namespace

Status list_command(const Arguments& arguments) {
  const std::vector<CatalogueEntry> entries = search_catalogue(arguments.subject);
  print(arguments.json ? to_json(entries) + "\n" : render_listing(entries, arguments.subject));
  return kDone;
}

Status print_command(const Arguments& arguments) {
  if (Engine engine; arguments.tape) {
    print(tape_of(prepare(request_from(arguments)).model, engine));
    return kDone;
  }
  const Model model = check_scenario(
      resolve(Resolver().scenario(arguments.subject), request_from(arguments).changes), nullptr, true);
  Options options;
  apply_settings(model.scenario.run, options);
  const std::string toml = write_toml(model.scenario);
  print(toml);
  if (toml.size() > limits::kScenarioBytes)
    print_warnings(
        {"with its data inside, this is too large to be read as a file; keep the original and its tables"});
  print_warnings(model.warnings);
  return kDone;
}

Status show_command(const Arguments& arguments) {
  const Stored stored = read_stored(arguments.subject);
  if (const Shard* shard = std::get_if<Shard>(&stored)) throw only_a_shard(arguments.subject, shard->share);
  show(stored, arguments);
  return kDone;
}

Status report_command(const Arguments& arguments) {
  const Result result = read_result(arguments.subject);
  const OutputFile file(*arguments.output, std::array{arguments.subject});
  write(file,
        watched([&](Engine& engine, const Observer& observer) { return report_page(result, engine, observer); }));
  return kDone;
}

Status plot_command(const Arguments& arguments) {
  const Result result = read_result(arguments.subject);
  const OutputFile file(*arguments.output, std::array{arguments.subject});
  const std::string name = arguments.chart_of.value_or(result.leading_output());
  const Chart chart = require_chart(result, name, arguments.chart);
  const std::string suffix = lowercase(std::filesystem::path(*arguments.output).extension().string());
  if (suffix != ".svg" && suffix != ".csv")
    throw InputError("a chart is written as .svg, or its data as .csv", "other programs can convert the SVG",
                     {"-o"});
  write(file, suffix == ".csv" ? chart.csv : chart.svg);
  return kDone;
}

Status completion_command(const Arguments& arguments) {
  print(completion_script(arguments.subject, arguments.commands));
  return kDone;
}

Status devices_command(const Arguments& arguments) {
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
  Table table("ll");
  for (const Device& device : devices) {
    table.add_row({device.name, device.description + (device.usable ? ""
                                                                    : (device.description.empty() ? "" : "; ") +
                                                                          ("cannot be used: " + device.reason))});
  }
  print(arguments.json ? to_json(devices) + "\n" : table.str());
  return kDone;
}

}  // namespace giveortake::cli

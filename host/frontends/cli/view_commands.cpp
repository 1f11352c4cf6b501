// The commands that show what exists already.

#include <fmt/format.h>

#include "base/records/json.hpp"
#include "base/text.hpp"
#include "host/frontends/cli/console.hpp"
#include "host/storage/storage.hpp"
#include "host/storage/svg_conversion.hpp"
#include "host/views/html/charts.hpp"
#include "host/views/text/layout.hpp"
#include "host/views/text/listing.hpp"
#include "host/views/text/render.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "scenarios/layers/toml.hpp"

namespace giveortake::cli {
namespace {

struct Device {
  FIELD(std::string, name);
  FIELD(std::string, description);
  FIELD(bool, usable) = false;
  FIELD(std::string, reason);  // why not
};

template <class Record>
std::string json_of_list(const char* key, const std::vector<Record>& records) {
  return to_json(Named<std::vector<Record>>{{{key, records}}}) + "\n";
}

void write(const OutputFile& file, std::string_view bytes) {
  file.write(bytes);
  print_written(file);
}

}  // namespace

Status list_command(const Arguments& arguments) {
  const std::vector<CatalogueEntry> entries = search_catalogue(arguments.subject);
  print(arguments.json ? json_of_list("scenarios", entries) : render_listing(entries, arguments.subject));
  return kDone;
}

Status print_command(const Arguments& arguments) {
  const Request request = request_from(arguments);
  if (Engine engine; arguments.tape) {
    print(tape_of(prepare(request).model, engine));
    return kDone;
  }
  const Scenario scenario = resolve(request.scenario, request.changes);
  const Model model = check_scenario(scenario, nullptr, true);
  options_for(scenario, request);  // so that a mistake under [run] is not printed as if it were none
  const std::string toml = write_toml(scenario);
  print(toml);
  if (toml.size() > limits::kScenarioBytes)
    print_warnings(
        {"with its data inside, this is too large to be read as a file; keep the original and its tables"});
  print_warnings(model.warnings);
  return kDone;
}

Status show_command(const Arguments& arguments) {
  const AnswerPtr answer = read_whole(arguments.subject).answer;
  if (const Result* result = answer->as<Result>(); result != nullptr && arguments.methods) {
    Page page(form_for(arguments));
    page.add_paragraph(render_methods(*result));
    print(page.str());
    print_warnings(result->warnings);
    return kDone;
  }
  show(*answer, arguments);
  if (arguments.methods) print_warnings({"only a run or a comparison has a paragraph of methods"});
  return kDone;
}

Status report_command(const Arguments& arguments) {
  const AnswerPtr answer = read_whole(arguments.subject).answer;
  const OutputFile file(*arguments.output, std::array{arguments.subject});
  write(file, watched([&](Engine& engine, const Observer& observer) { return answer->report(engine, observer); }));
  return kDone;
}

Status plot_command(const Arguments& arguments) {
  const AnswerPtr answer = read_whole(arguments.subject).answer;
  const OutputFile file(*arguments.output, std::array{arguments.subject});
  const Chart chart = blaming({arguments.subject}, "", [&] {
    return answer->chart({arguments.chart, arguments.chart_of, arguments.chart_against});
  });
  const std::string suffix = lowercase(std::filesystem::path(*arguments.output).extension().string());
  const bool is_converted = suffix == ".png" || suffix == ".pdf";
  if (suffix != ".svg" && !is_converted && suffix != ".csv" && !file.is_standard_output())
    throw InputError("a chart is written as .svg, .pdf or .png, or its data as .csv",
                     "other programs can convert the SVG", {"-o"});
  write(file,
        suffix == ".csv" ? chart.csv : (is_converted ? converted_svg(chart.svg, suffix.substr(1)) : chart.svg));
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
  print(arguments.json ? json_of_list("devices", devices) : table.str());
  return kDone;
}

}  // namespace giveortake::cli

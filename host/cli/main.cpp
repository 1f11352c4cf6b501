#include <CLI/CLI.hpp>
#include <functional>

#include "host/cli/commands.hpp"
#include "scenarios/text.hpp"

namespace giveortake::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  giveortake run deepseek-v3
  giveortake run llama-3.1-405b --with grid/france -o france.h5
  giveortake run training --set gpu_hours=500k --set 'price=2 to 3'
  giveortake run estimate --with gpu/h100 --set active_params=70B --set tokens=15T
  giveortake check deepseek-v3 'cost=$5.6M'
  giveortake print deepseek-v3 > mine.toml
  giveortake show france.h5

'giveortake COMMAND --help' lists a command's options.)";

constexpr const char* kRunExamples = R"(Examples:
  giveortake run deepseek-v3 --set 'price=1.5 to 4' --interval 95%
  giveortake run mine.toml --samples 1e9 --device cuda -o result.h5
  giveortake run mine.toml --sampler sobol --sensitivity sobol,pairs --json

Put a value in single quotes if it has a space or a $.)";

constexpr const char* kCheckExamples = R"(Examples:
  giveortake check deepseek-v3 'cost=$5.6M'
  giveortake check llama-3.1-405b 'emissions=8,930 t'
  giveortake check deepseek-v3 --with estimate gpu_hours=2.788M

Use single quotes: in double quotes, a shell drops a $ and the digit after it.)";

constexpr const char* kCompareExamples = R"(Examples:
  giveortake compare llama-3.1-405b deepseek-v3 --set price=2
  giveortake compare llama-3.1-405b deepseek-v3 --shared price --set b.pue=1.2

The first scenario is a, and the second b. --set NAME= sets both.)";

struct Setting {
  const char* name;
  const char* placeholder;
  const char* group;
  const char* meaning;
};

constexpr Setting kSettings[] = {
    {"samples", "N", "Sampling", "How many, as 1e9 or 10M (default 4M)"},
    {"seed", "S", "Sampling", "The same seed gives the same figures (default 1)"},
    {"sampler", "NAME", "Sampling", "random (default), or sobol for quasi-random points"},
    {"tolerance", "SHARE", "Sampling", "Sample until quantiles are this precise, as 0.1%"},
    {"sensitivity", "LIST", "Sensitivity", "none, or any of sobol,pairs,shapley; shows every index"},
    {"sensitivity-samples", "N", "Sensitivity", "Base samples (default 65,536)"},
    {"scale", "SCALE", "Sensitivity", "linear, or log for indices of the logarithm"},
    {"device", "DEVICE", "Processor", "auto (default), cpu, cuda, or cuda:0,1"},
    {"threads", "N", "Processor", "CPU threads (default: every allowed core)"},
    {"draw-on", "WHERE", "Processor", "device (default) or host, for a GPU's samples"},
    {"interval", "SHARE", "Output", "The interval to show (default 90%)"},
    {"keep", "N", "Output", "Joint samples to put in the file (default 100,000)"},
};

void add_scenario_options(CLI::App& command, Arguments& arguments) {
  command.add_option("SCENARIO", arguments.subject, "A TOML file, or a name from 'giveortake list'")
      ->required()
      ->type_name("");
  command.add_option("--set", arguments.changes.set, "Replace a value: pue=1.1, or 'price=1.5 to 4'")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false)
      ->group("What-ifs");
  command.add_option("--with", arguments.changes.with, "Lay another scenario on top: grid/france")
      ->type_name("SCENARIO")
      ->allow_extra_args(false)
      ->group("What-ifs");
  command
      .add_option_function<std::string>(
          "--as-of",
          [&](const std::string& text) {
            arguments.changes.as_of = as_year(text);
            if (!arguments.changes.as_of)
              throw CLI::ValidationError("--as-of takes a year such as 2023, not " + quoted_text(text));
          },
          "Take the prices nearest to this year")
      ->type_name("YEAR")
      ->group("What-ifs");
}

template <class Text>
CLI::Option* add_text(CLI::App& command, const std::string& name, const char* meaning, Text& text) {
  return command
      .add_option_function<std::string>(
          name, [&text](const std::string& given) { text = given; }, meaning)
      ->take_last();
}

void add_forms(CLI::App& command, Arguments& arguments) {
  command.add_flag("--json", arguments.json, "Print JSON instead")->group("Output");
  command.add_flag("--markdown", arguments.markdown, "Print Markdown tables, with sources")
      ->excludes("--json")
      ->group("Output");
}

void add_setting(CLI::App& command, Arguments& arguments, const Setting& setting) {
  command
      .add_option_function<std::string>(
          std::string("--") + setting.name,
          [&](const std::string& text) { arguments.settings[setting.name] = text; }, setting.meaning)
      ->take_last()
      ->type_name(setting.placeholder)
      ->group(setting.group);
}

/// A command that gives no Result has no use for indices, kept samples or a file.
void add_run_options(CLI::App& command, Arguments& arguments, bool gives_result) {
  for (const Setting& setting : kSettings) {
    if (!gives_result && (setting.group == std::string("Sensitivity") || setting.name == std::string("keep")))
      continue;
    add_setting(command, arguments, setting);
  }
  if (gives_result)
    add_text(command, "-o,--output", "Also write the result to this HDF5 file", arguments.output)
        ->type_name("FILE.h5")
        ->group("Output");
  if (gives_result)
    add_text(command, "--report", "Also write a page with charts", arguments.report)
        ->type_name("PAGE.html")
        ->group("Output");
  add_forms(command, arguments);
}

void add_claim_options(CLI::App& command, Arguments& arguments) {
  add_scenario_options(command, arguments);
  add_text(command, "CLAIM", "As 'cost=$5.6M'; by default, the scenario's headlines", arguments.claim)
      ->type_name("")
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  add_run_options(command, arguments, false);
}

/// CLI11 only says that an argument was not expected.
int refuse_extra(const CLI::App& app, const std::string& word) {
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    return refuse_call("there is no option " + quoted_text(word),
                       suggestion(word.substr(0, word.find('=')), known));
  }
  if (app.get_parent() != nullptr) {
    return refuse_call(quoted_text(word) + " was not expected",
                       "each NAME=VALUE needs its own --set, and quotes if it has spaces: --set 'price=1.5 to 4'");
  }
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  return refuse_call("there is no command " + quoted_text(word), suggestion(word, known));
}

int dispatch(int argc, char** argv) {
  CLI::App app("How far a headline figure can move, and why: Monte Carlo uncertainty on a GPU or SIMD cores.",
               "giveortake");
  app.set_version_flag("--version", version_line());
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");

  Arguments arguments;
  void (*chosen)(const Arguments&) = nullptr;
  const auto add = [&](const char* name, const char* meaning, void (*command)(const Arguments&)) -> CLI::App& {
    return *app.add_subcommand(name, meaning)->group("Commands")->callback([&chosen, command] {
      chosen = command;
    });
  };
  CLI::App& run = add("run", "Distributions and sensitivity indices for a scenario", run_command);
  add_scenario_options(run, arguments);
  add_text(run, "--draws", "Your own joint samples, as CSV or HDF5", arguments.draws)
      ->type_name("FILE")
      ->group("What-ifs");
  add_run_options(run, arguments, true);
  run.footer(kRunExamples);
  CLI::App& check = add("check", "Where a claimed figure falls, what it implies, and what to ask", check_command);
  add_claim_options(check, arguments);
  check.footer(kCheckExamples);
  CLI::App& compare = add("compare", "Two scenarios side by side, with their ratios", compare_command);
  add_scenario_options(compare, arguments);
  compare.add_option("OTHER", arguments.second, "The scenario to divide by")->required()->type_name("");
  add_text(compare, "--shared", "Inputs at one percentile in both: none (default), all, or a list",
           arguments.shared)
      ->type_name("NAMES")
      ->group("What-ifs");
  add_run_options(compare, arguments, true);
  compare.footer(kCompareExamples);
  add_claim_options(add("robustness", "How much of the answer comes from the shapes and independence assumed",
                        robustness_command),
                    arguments);
  CLI::App& list = add("list", "The bundled scenarios", list_command);
  list.add_option("WORD", arguments.subject, "Only those that mention this")->type_name("");
  add_scenario_options(add("print", "A scenario fully resolved, as TOML that runs on its own", print_command),
                       arguments);
  CLI::App& show = add("show", "A stored result, printed as run printed it", show_command);
  CLI::App& report =
      add("report", "A stored result as one page with charts, which needs no network", report_command);
  CLI::App& plot = add("plot", "One chart of a stored result, as SVG", plot_command);
  for (CLI::App* command : {&show, &report, &plot})
    command->add_option("RESULT.h5", arguments.subject, "A file written by run -o")->required()->type_name("");
  add_text(report, "-o,--output", "The page to write", arguments.output)->required()->type_name("PAGE.html");
  add_text(plot, "-o,--output", "The chart to write; a .csv gets its data", arguments.output)
      ->required()
      ->type_name("CHART.svg");
  add_text(plot, "--chart", "distribution (default), exceedance, drivers or tornado", arguments.chart)
      ->type_name("KIND");
  add_text(plot, "--of", "The output; by default the one with a headline, or the first", arguments.chart_of)
      ->type_name("OUTPUT");
  CLI::App& serve = add("serve", "The workshop: drag the assumptions in a browser", serve_command);
  serve.add_option("SCENARIO", arguments.subject, "Your own, to offer beside the published runs")->type_name("");
  serve.add_option("--port", arguments.port, "On 127.0.0.1; 0 picks a free one (default 8765)")
      ->check(CLI::Range(0, 65535).description(""))
      ->type_name("N");
  for (const Setting& setting : kSettings) {
    if (setting.group == std::string("Processor")) add_setting(serve, arguments, setting);
  }
  CLI::App& devices = add("devices", "The processors found, and why one cannot be used", devices_command);
  for (CLI::App* command : {&list, &devices}) command->add_flag("--json", arguments.json, "Print JSON instead");
  add_forms(show, arguments);
  show.add_flag("--methods", arguments.methods, "Print a paragraph for a paper's methods section")
      ->excludes("--json")
      ->excludes("--markdown")
      ->group("Output");
  app.footer(kExamples);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands()[0];
    if (!command.remaining().empty()) return refuse_extra(command, command.remaining()[0]);
    return refuse_call(error.what(),
                       "see 'giveortake " + (&command == &app ? "" : command.get_name() + " ") + "--help'");
  }
  if (chosen != nullptr) return execute(chosen, arguments);
  std::cerr << app.help();
  return 2;
}

}  // namespace
}  // namespace giveortake::cli

int main(int argc, char** argv) {
  try {
    return giveortake::cli::dispatch(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}

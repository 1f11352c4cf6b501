#include <CLI/CLI.hpp>
#include <functional>

#include "base/text.hpp"
#include "host/frontends/cli/commands.hpp"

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

constexpr const char* kBatchExamples = R"(Examples:
  giveortake batch training runs.csv --dry-run
  giveortake batch estimate models.csv --column 'Training hardware=gpu' --csv costs.csv

Columns are name, as_of, a catalogue folder such as gpu, or anything that --set takes.)";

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
    {"precision", "WIDTH", "Sampling", "double (default), single where that is safe, or auto"},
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

/// Declares one command's options. Each means the same in every command that takes it.
class Command {
 public:
  Command(CLI::App& app, Arguments& arguments) : app_(app), arguments_(arguments) {}

  template <class Text>
  CLI::Option* text(const std::string& name, const char* placeholder, const char* group, const char* meaning,
                    Text& into) {
    return app_
        .add_option_function<std::string>(
            name, [&into](const std::string& given) { into = given; }, meaning)
        ->take_last()
        ->type_name(placeholder)
        ->group(group);
  }

  void list(const char* name, const char* placeholder, const char* group, const char* meaning,
            std::vector<std::string>& into) {
    app_.add_option(name, into, meaning)->type_name(placeholder)->allow_extra_args(false)->group(group);
  }

  CLI::Option* flag(const char* name, const char* group, const char* meaning, bool& into) {
    return app_.add_flag(name, into, meaning)->group(group);
  }

  template <class Text>
  CLI::Option* operand(const char* name, const char* meaning, Text& into) {
    return app_.add_option(name, into, meaning)->type_name("");
  }

  Command& scenario() {
    operand("SCENARIO", "A TOML file, or a name from 'giveortake list'", arguments_.subject)->required();
    list("--set", "NAME=VALUE", "What-ifs", "Replace a value: pue=1.1, or 'price=1.5 to 4'", arguments_.set);
    list("--with", "SCENARIO", "What-ifs", "Lay another scenario on top: grid/france", arguments_.changes.with);
    const auto set_year = [&as_of = arguments_.changes.as_of](const std::string& given) {
      as_of = as_year(given);
      if (!as_of) throw CLI::ValidationError("--as-of takes a year such as 2023, not " + quoted_text(given));
    };
    app_.add_option_function<std::string>("--as-of", set_year, "Take the prices nearest to this year")
        ->type_name("YEAR")
        ->group("What-ifs");
    return *this;
  }

  Command& stored() {
    operand("RESULT.h5", "A file written with -o", arguments_.subject)->required();
    return *this;
  }

  /// Those of kSettings with these names, or in these groups.
  Command& settings(std::initializer_list<std::string_view> chosen) {
    for (const Setting& setting : kSettings) {
      if (std::ranges::count(chosen, setting.group) + std::ranges::count(chosen, setting.name) == 0) continue;
      const auto store = [&settings = arguments_.settings, &setting](const std::string& given) {
        settings[setting.name] = given;
      };
      app_.add_option_function<std::string>(std::string("--") + setting.name, store, setting.meaning)
          ->take_last()
          ->type_name(setting.placeholder)
          ->group(setting.group);
    }
    return *this;
  }

  Command& json() {
    flag("--json", "Output", "Print JSON instead", arguments_.json);
    return *this;
  }

  Command& forms() {
    json()
        .flag("--markdown", "Output", "Print Markdown tables, with sources", arguments_.markdown)
        ->excludes("--json");
    return *this;
  }

  CLI::Option* output(const char* placeholder, const char* meaning) {
    return text("-o,--output", placeholder, "Output", meaning, arguments_.output);
  }

  Command& result_files() {
    output("FILE.h5", "Also write the result to this HDF5 file");
    text("--report", "PAGE.html", "Output", "Also write a page with charts", arguments_.report);
    return *this;
  }

  CLI::Option* shard() {
    return text("--shard", "I/N", "Processor", "Run the I-th of N parts, for merge to join", arguments_.shard)
        ->needs("-o");
  }
  void csv() { text("--csv", "FILE.csv", "Output", "Also write a batch's figures as a table", arguments_.csv); }

  Command& claim() {
    scenario().settings({"Sampling", "Processor", "interval"}).forms();
    text("CLAIM", "", "Options", "As 'cost=$5.6M'; by default, the scenario's headlines", arguments_.claim)
        ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
    return *this;
  }

 private:
  CLI::App& app_;
  Arguments& arguments_;
};

using Action = Status (*)(const Arguments&);

void declare_commands(CLI::App& app, Arguments& arguments, Action& chosen) {
  const auto add = [&](const char* name, const char* meaning, Action action, const char* examples = "") {
    return Command(
        *app.add_subcommand(name, meaning)->group("Commands")->footer(examples)->callback([&chosen, action] {
          chosen = action;
        }),
        arguments);
  };
  Command run = add("run", "Distributions and sensitivity indices for a scenario", run_command, kRunExamples);
  run.scenario()
      .settings({"Sampling", "Sensitivity", "Processor", "Output"})
      .result_files()
      .forms()
      .shard()
      ->excludes("--report");
  run.text("--draws", "FILE", "What-ifs", "Your own joint samples, as CSV or HDF5", arguments.draws);

  add("check", "Where a claimed figure falls, what it implies, and what to ask", check_command, kCheckExamples)
      .claim();
  Command compare =
      add("compare", "Two scenarios side by side, with their ratios", compare_command, kCompareExamples);
  compare.scenario().settings({"Sampling", "Sensitivity", "Processor", "Output"}).result_files().forms();
  compare.operand("OTHER", "The scenario to divide by", arguments.second)->required();
  compare.text("--shared", "NAMES", "What-ifs", "Inputs at one percentile in both: none (default), all, or a list",
               arguments.shared);
  add("robustness", "How much of the answer comes from the shapes and independence assumed", robustness_command)
      .claim();

  add("list", "The bundled scenarios", list_command)
      .json()
      .operand("WORD", "Only those that mention this", arguments.subject);
  add("print", "A scenario fully resolved, as TOML that runs on its own", print_command)
      .scenario()
      .flag("--tape", "Output", "Print the instructions that one sample runs", arguments.tape);
  Command show = add("show", "A stored result, printed as run printed it", show_command);
  show.stored()
      .forms()
      .flag("--methods", "Output", "Print a paragraph for a paper's methods section", arguments.methods)
      ->excludes("--json")
      ->excludes("--markdown");
  add("report", "A stored result as one page with charts, which needs no network", report_command)
      .stored()
      .output("PAGE.html", "The page to write")
      ->required();
  Command plot = add("plot", "One chart of a stored result, as SVG", plot_command);
  plot.stored().output("CHART.svg", "The chart to write; a .csv gets its data")->required();
  plot.text("--chart", "KIND", "Output", "distribution (default), exceedance, drivers or tornado", arguments.chart);
  plot.text("--of", "OUTPUT", "Output", "By default the output with a headline, or the first", arguments.chart_of);
  Command serve = add("serve", "The workshop: drag the assumptions in a browser", serve_command);
  serve.settings({"Processor"})
      .operand("SCENARIO", "Your own, to offer beside the published runs", arguments.subject);
  serve.operand("--port", "On 127.0.0.1; 0 picks a free one (default 8765)", arguments.port)
      ->check(CLI::Range(0, 65535).description(""))
      ->type_name("N");

  Command batch = add("batch", "One run for each row of a table", batch_command, kBatchExamples);
  batch.scenario().operand("TABLE.csv", "A header, then a row for each run", arguments.table)->required();
  batch.list("--column", "HEADER=NAME", "Table", "Read that column as this name", arguments.columns);
  batch.list("--carry", "HEADER", "Table", "Copy that column through", arguments.carry);
  batch.flag("--dry-run", "Table", "Show how each row would be read, and run none", arguments.dry_run);
  batch.flag("--resume", "Table", "Go on from the rows that an interrupted batch finished", arguments.resume);
  batch.settings({"Sampling", "Sensitivity", "Processor", "interval"})
      .json()
      .output("FILE.h5", "Also write every row to this HDF5 file");
  batch.csv();
  batch.shard();
  Command merge = add("merge", "Joins the shards of a run or a batch", merge_command);
  merge.operand("SHARD.h5", "Every shard, in any order", arguments.shards)->required();
  merge.json().output("FILE.h5", "Also write the whole to this HDF5 file");
  merge.csv();
  add("verify", "Runs a stored result again, and compares", verify_command).stored().settings({"Processor"}).json();
  add("devices", "The processors found, and why one cannot be used", devices_command).json();
  add("completion", "A script that completes commands and names in your shell", completion_command)
      .operand("SHELL", "bash, zsh or fish", arguments.subject)
      ->required();
  for (const CLI::App* command : app.get_subcommands({})) {
    CommandWords& words = arguments.commands.emplace_back(CommandWords{command->get_name()});
    for (const CLI::Option* option : command->get_options())
      words.options.insert(words.options.end(), option->get_lnames().begin(), option->get_lnames().end());
  }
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

}  // namespace

int dispatch(int argc, const char* const* argv) {
  CLI::App app("How far a headline figure can move, and why: Monte Carlo uncertainty on a GPU or SIMD cores.",
               "giveortake");
  app.set_version_flag("--version", version_line());
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  Arguments arguments;
  Action chosen = nullptr;
  declare_commands(app, arguments, chosen);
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
  return kWrongInput;
}

}  // namespace giveortake::cli

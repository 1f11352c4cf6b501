#include <CLI/CLI.hpp>

#include "base/text.hpp"
#include "host/analyses/analysis.hpp"
#include "host/frontends/cli/commands.hpp"
#include "scenarios/layers/guide.hpp"

namespace giveortake::cli {
namespace {

/// Declares one command's options. Each means the same in every command that takes it.
class Command {
 public:
  Command(CLI::App& app, Arguments& arguments) : app_(app), arguments_(arguments) {}

  CLI::Option* declared(const OptionHelp& help) {
    const auto store = [&all = arguments_.declared, name = help.name](const std::string& text) {
      all.emplace_back(name, text);
    };
    const auto store_each = [store](const std::vector<std::string>& texts) { std::ranges::for_each(texts, store); };
    if (help.is_in(option_groups::kOperands))
      return app_.add_option_function<std::string>(help.placeholder, store, help.meaning)->type_name("");
    const std::string flag = help.flag();
    if (help.arity == Arity::kFlag)
      return app_
          .add_flag_callback(
              flag, [store] { store("true"); }, help.meaning)
          ->group(help.group);
    const bool is_repeated = help.arity == Arity::kRepeated || help.arity == Arity::kPairs;
    CLI::Option* option = is_repeated
                              ? app_.add_option_function<std::vector<std::string>>(flag, store_each, help.meaning)
                                    ->allow_extra_args(false)
                              : app_.add_option_function<std::string>(flag, store, help.meaning)->take_last();
    return option->type_name(help.placeholder)->group(help.group);
  }

  template <class Text>
  CLI::Option* text(const std::string& name, const char* placeholder, const char* meaning, Text& into) {
    const auto store = [&into](const std::string& given) { into = given; };
    return app_.add_option_function<std::string>(name, store, meaning)
        ->take_last()
        ->type_name(placeholder)
        ->group(option_groups::kOutput);
  }

  CLI::Option* flag(const char* name, const char* meaning, bool& into) {
    return app_.add_flag(name, into, meaning)->group(option_groups::kOutput);
  }

  template <class Text>
  CLI::Option* operand(const char* name, const char* meaning, Text& into) {
    return app_.add_option(name, into, meaning)->type_name("");
  }

  void analysis(const AnalysisDeclaration& analysis) {
    std::size_t count = 0;
    for (const OptionHelp& help : analysis.offered())
      declared(help)->required(count++ < analysis.required_operands);
    files().forms();
    if (analysis.name == std::string_view("run")) for_papers();
    CLI::Option* shard = app_.get_option_no_throw("--shard");
    if (shard == nullptr) return;
    shard->needs("-o")->excludes("--report");
    text("--missing-shards", "N", "Run nothing; list which of N shards FILE.h5.shards/ lacks",
         arguments_.missing_shards)
        ->group(option_groups::kProcessor)
        ->needs("-o")
        ->excludes(shard);
  }

  Command& stored() {
    operand("RESULT.h5", "A file written with -o", arguments_.subject)->required();
    return *this;
  }

  Command& processor() {
    for (const OptionHelp& help : Settings::declared()) {
      if (help.is_in(option_groups::kProcessor)) declared(help);
    }
    return *this;
  }

  Command& json() {
    flag("--json", "Print JSON instead", arguments_.json);
    return *this;
  }

  Command& forms() {
    json().flag("--markdown", "Print Markdown tables, with sources", arguments_.markdown)->excludes("--json");
    flag("--latex", "Print LaTeX tables, which need booktabs", arguments_.latex)->excludes("--json", "--markdown");
    return *this;
  }

  /// After forms(), for a command whose answer may be one run.
  Command& for_papers() {
    flag("--statement", "Print a paragraph on the run's cost and footprint", arguments_.statement)
        ->excludes("--json");
    flag("--model-card", "Print the emissions as a Hugging Face model card has them", arguments_.model_card)
        ->excludes("--json", "--markdown", "--latex", "--statement");
    return *this;
  }

  void import() {
    constexpr const char* kGroup = "Log";
    ImportRequest& request = arguments_.import;
    operand("LOG", "Of CodeCarbon, nvidia-smi or sacct -P; - is standard input", request.logs)->required();
    for (const char* what_if : {"set", "with", "as_of"}) declared(option_named(what_if));
    text("--name", "TEXT", "What to call the work", request.name)->group(kGroup);
    flag("--final-run", "It is a final run, so estimate the whole project too", request.is_final_run)
        ->group(kGroup);
    text("--project", "NAME", "Only this project of a CodeCarbon log", request.project)->group(kGroup);
    text("--overlap", "add|once", "Trackers that ran at once were on separate nodes, or on one", request.overlap)
        ->group(kGroup);
    text("--intensity", "HOURS.csv", "Weigh the log by a grid's hourly carbon intensity", request.intensity)
        ->group(kGroup);
    text("--intensity-column", "WORD", "Its column with this in the header (default: life cycle)",
         request.intensity_column)
        ->group(kGroup);
    text("--time-zone", "ZONE", "Of the log's times: Europe/Berlin, UTC or +02:00", request.time_zone)
        ->group(kGroup);
    json().output("RUN.toml", "Also write the scenario to this file");
  }

  CLI::Option* output(const char* placeholder, const char* meaning) {
    return text("-o,--output", placeholder, meaning, arguments_.output);
  }

  Command& files() {
    output("FILE.h5", "Also write the answer to this HDF5 file");
    text("--report", "PAGE.html", "Also write it as a page", arguments_.report);
    text("--csv", "FILE.csv", "Also write its figures as a table", arguments_.csv);
    return *this;
  }

 private:
  CLI::App& app_;
  Arguments& arguments_;
};

using Action = Status (*)(const Arguments&);

void declare_commands(CLI::App& app, Arguments& arguments, Action& chosen) {
  const auto examples = read_guide<Named<std::string>>("examples");
  const auto add = [&](const char* name, const char* meaning, Action action) {
    CLI::App* command = app.add_subcommand(name, meaning)->group("Commands");
    command->footer(examples.find(name) != nullptr ? examples[name] : "");
    command->callback([&chosen, &arguments, name, action] {
      chosen = action;
      arguments.command = name;
    });
    return Command(*command, arguments);
  };

  for (const AnalysisDeclaration& analysis : analyses())
    add(analysis.name, analysis.meaning, analysis_command).analysis(analysis);

  add("import", "A scenario from your own logs of energy, power or jobs", import_command).import();

  add("list", "The bundled scenarios", list_command)
      .json()
      .operand("WORD", "Only those that mention this", arguments.subject);

  Command print = add("print", "A scenario fully resolved, as TOML that runs on its own", print_command);
  print.declared(option_named("scenario"))->required();
  for (const char* what_if : kWhatIfOptions) print.declared(option_named(what_if));
  print.flag("--tape", "Print the instructions that one sample runs", arguments.tape);

  Command show = add("show", "A stored answer, printed as it first was", show_command);
  show.stored()
      .forms()
      .for_papers()
      .flag("--methods", "Print a paragraph for a paper's methods section", arguments.methods)
      ->excludes("--json", "--markdown", "--statement", "--model-card");

  add("report", "A stored answer as one page, which needs no network", report_command)
      .stored()
      .output("PAGE.html", "The page to write")
      ->required();

  Command plot = add("plot", "One chart of a stored answer, as SVG, PDF or PNG", plot_command);
  plot.stored().output("CHART.svg", "The chart to write, as .svg, .pdf or .png; a .csv gets its data")->required();
  plot.text("--chart", "KIND",
            "distribution, exceedance, drivers, tornado, evidence, scopes; rows, groups, trend or sweep",
            arguments.chart);
  plot.text("--of", "OUTPUT", "By default the output with a headline, or the first", arguments.chart_of);
  plot.text("--against", "COLUMN", "For a batch: a column of dates or numbers that it carried",
            arguments.chart_against);

  Command serve = add("serve", "The workshop: drag the assumptions in a browser", serve_command);
  serve.processor().declared(option_named("scenario"))->description("Your own, to offer beside the published runs");
  serve.operand("--port", "On 127.0.0.1; 0 picks a free one (default 8765)", arguments.port)
      ->check(CLI::Range(0, 65535).description(""))
      ->type_name("N");

  add("merge", "Joins the shards of one answer", merge_command)
      .files()
      .forms()
      .for_papers()
      .operand("SHARD.h5", "Every shard, in any order", arguments.shards)
      ->required();
  add("verify", "Runs a stored answer again, and compares", verify_command).stored().processor().json();
  add("devices", "The processors found, and why one cannot be used", devices_command).json();
  add("completion", "A script that completes commands and names in your shell", completion_command)
      .operand("SHELL", "bash, zsh or fish", arguments.subject)
      ->required();
  app.footer(examples["giveortake"]);

  for (const CLI::App* command : app.get_subcommands({})) {
    CommandWords& words = arguments.commands.emplace_back(CommandWords{command->get_name()});
    words.takes_scenario = command->get_option_no_throw("SCENARIO") != nullptr || words.name == "list";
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
                       "each NAME=VALUE needs its own --set, and quotes if it has spaces: --set 'x=1.5 to 4'");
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

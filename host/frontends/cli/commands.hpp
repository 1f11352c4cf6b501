#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/records/keyed.hpp"
#include "scenarios/logs/import.hpp"

namespace giveortake::cli {

enum Status { kDone = 0, kFailed = 1, kWrongInput = 2, kRowsRefused = 3, kInterrupted = 130 };

/// What a shell completes for one command.
struct CommandWords {
  std::string name;
  std::vector<std::string> options;
  bool takes_scenario = false;
};

/// The command line, split up but not yet interpreted.
struct Arguments {
  std::string command;
  Named<std::string> declared;  // each use of a declared option or operand
  std::string subject;          // the result file, the word to look for, or the shell
  std::vector<std::string> shards;
  std::optional<std::string> output;
  std::optional<std::string> report;
  std::optional<std::string> csv;
  std::optional<std::string> missing_shards;  // of this many
  std::optional<std::string> chart;
  std::optional<std::string> chart_against;
  std::optional<std::string> chart_of;
  ImportRequest import;
  int port = 8765;
  std::vector<CommandWords> commands;  // for completion
  bool json = false;
  bool markdown = false;
  bool latex = false;
  bool methods = false;
  bool statement = false;
  bool model_card = false;
  bool tape = false;
};

/// Whichever analysis `command` names.
Status analysis_command(const Arguments& arguments);
Status merge_command(const Arguments& arguments);
Status verify_command(const Arguments& arguments);
Status serve_command(const Arguments& arguments);
Status import_command(const Arguments& arguments);
Status list_command(const Arguments& arguments);
Status print_command(const Arguments& arguments);
Status show_command(const Arguments& arguments);
Status report_command(const Arguments& arguments);
Status plot_command(const Arguments& arguments);
Status completion_command(const Arguments& arguments);
Status devices_command(const Arguments& arguments);

/// Runs a command, prints any error, and returns the exit status.
Status execute(Status (*command)(const Arguments&), const Arguments& arguments);
/// For a command line that could not be parsed. Returns the exit status.
Status refuse_call(const std::string& cause, const std::string& hint);
std::string version_line();

/// The whole program. Returns the exit status.
int dispatch(int argc, const char* const* argv);

}  // namespace giveortake::cli

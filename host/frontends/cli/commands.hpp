#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/frontends/cli/completion.hpp"
#include "scenarios/layers/layers.hpp"

namespace giveortake::cli {

enum Status { kDone = 0, kFailed = 1, kWrongInput = 2, kRowsRefused = 3, kInterrupted = 130 };

/// The command line, split up but not yet interpreted.
struct Arguments {
  std::string subject;  // the scenario, the result file or the word to look for
  std::string second;   // the B of compare
  std::optional<std::string> claim;
  std::string shared = "none";
  Changes changes;
  std::vector<std::string> set;
  std::map<std::string, std::string> settings;  // by option, as "sensitivity-samples"
  std::optional<std::string> draws;
  std::optional<std::string> output;
  std::optional<std::string> report;
  std::string chart = "distribution";
  std::optional<std::string> chart_of;
  int port = 8765;
  std::optional<std::string> shard;
  std::vector<std::string> shards;  // to merge
  std::string table;
  std::vector<std::string> columns;
  std::vector<std::string> carry;
  std::optional<std::string> csv;
  std::vector<CommandWords> commands;  // for completion
  bool dry_run = false;
  bool resume = false;
  bool json = false;
  bool markdown = false;
  bool methods = false;
  bool tape = false;
};

Status run_command(const Arguments& arguments);
Status check_command(const Arguments& arguments);
Status compare_command(const Arguments& arguments);
Status robustness_command(const Arguments& arguments);
Status list_command(const Arguments& arguments);
Status print_command(const Arguments& arguments);
Status show_command(const Arguments& arguments);
Status report_command(const Arguments& arguments);
Status plot_command(const Arguments& arguments);
Status serve_command(const Arguments& arguments);
Status batch_command(const Arguments& arguments);
Status merge_command(const Arguments& arguments);
Status verify_command(const Arguments& arguments);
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

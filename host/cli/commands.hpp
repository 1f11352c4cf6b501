#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scenarios/layers.hpp"

namespace giveortake::cli {

/// The command line, split up but not yet interpreted.
struct Arguments {
  std::string subject;  // the scenario, the result file or the word to look for
  std::string second;   // the B of compare
  std::optional<std::string> claim;
  std::string shared = "none";
  Changes changes;
  std::map<std::string, std::string> settings;  // by option, as "sensitivity-samples"
  std::optional<std::string> draws;
  std::optional<std::string> output;
  std::optional<std::string> report;
  std::string chart = "distribution";
  std::optional<std::string> chart_of;
  int port = 8765;
  bool json = false;
  bool markdown = false;
  bool methods = false;
};

void run_command(const Arguments& arguments);
void check_command(const Arguments& arguments);
void compare_command(const Arguments& arguments);
void robustness_command(const Arguments& arguments);
void list_command(const Arguments& arguments);
void print_command(const Arguments& arguments);
void show_command(const Arguments& arguments);
void report_command(const Arguments& arguments);
void plot_command(const Arguments& arguments);
void serve_command(const Arguments& arguments);
void devices_command(const Arguments& arguments);

/// Runs a command, prints any error, and returns the exit status.
int execute(void (*command)(const Arguments&), const Arguments& arguments);
/// For a command line that could not be parsed. Returns the exit status.
int refuse_call(const std::string& cause, const std::string& hint);
std::string version_line();

}  // namespace giveortake::cli

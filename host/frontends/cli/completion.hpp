#pragma once

#include <string>
#include <vector>

namespace giveortake::cli {

struct CommandWords {
  std::string name;
  std::vector<std::string> options;
  bool takes_scenario = false;
};

/// A script that completes commands, options and scenario names in bash, zsh or fish. Throws InputError for
/// another.
std::string completion_script(const std::string& shell, const std::vector<CommandWords>& commands);

}  // namespace giveortake::cli

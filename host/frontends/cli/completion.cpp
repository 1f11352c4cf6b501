#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/frontends/cli/console.hpp"
#include "scenarios/layers/catalogue.hpp"

namespace giveortake::cli {
namespace {

constexpr const char* kBash = R"script(_giveortake() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)); then
    words='{0}'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{1}    esac
  elif [[ ${{COMP_WORDS[COMP_CWORD - 1]}} == --with || ${{COMP_WORDS[COMP_CWORD - 1]}} != -* ]]; then
    case ${{COMP_WORDS[1]}} in
      {2}) words="{3} $(compgen -f -X '!*.toml' -- "$word")" ;;
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _giveortake giveortake
)script";

std::string completion_script(const std::string& shell, const std::vector<CommandWords>& commands) {
  std::string scenarios;
  for (const BundledFile& file : bundled_files()) scenarios += std::string(file.name) + " ";
  std::string names;
  std::string cases;
  std::string fish;
  std::vector<std::string> take_scenarios;
  for (const auto& [name, options, takes_scenario] : commands) {
    if (takes_scenario) take_scenarios.push_back(name);
    names += name + " ";
    cases += fmt::format("      {}) words='--{}' ;;\n", name, fmt::join(options, " --"));
    fish += fmt::format("complete -c giveortake -n '__fish_seen_subcommand_from {}' -l {}\n", name,
                        fmt::join(options, " -l "));
  }
  if (shell == "fish") {
    return fmt::format(
        "complete -c giveortake -f -n __fish_use_subcommand -a '{}'\ncomplete -c giveortake -n 'not "
        "__fish_use_subcommand' -a '{}'\n{}",
        names, scenarios, fish);
  }
  if (shell != "bash" && shell != "zsh")
    throw InputError("there is no completion for that shell", "the choices are bash, zsh and fish");
  return (shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") +
         fmt::format(kBash, names, cases, fmt::join(take_scenarios, "|"), scenarios);
}

}  // namespace

Status completion_command(const Arguments& arguments) {
  print(completion_script(arguments.subject, arguments.commands));
  return kDone;
}

}  // namespace giveortake::cli

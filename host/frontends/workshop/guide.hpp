// What the server reads of scenarios/guide/workshop.toml, which explains it. The page reads the rest.
#pragma once

#include "scenarios/layers/guide.hpp"

namespace giveortake {

struct NewRun {
  FIELD(std::string, name);
  FIELD(std::string, title);
};

struct Menu {
  FIELD(std::string, folder);
};

struct AllRuns {
  FIELD(std::string, input);
  FIELD(std::string, unit);
  FIELD(std::string, output);
  FIELD(std::string, note);
  FIELD(std::string, title);
};

struct WorkshopGuide {
  FIELD(std::string, first);
  FIELD(std::vector<NewRun>, new_runs);
  FIELD(std::vector<Menu>, menus);
  FIELD(AllRuns, all_runs);
};

}  // namespace giveortake

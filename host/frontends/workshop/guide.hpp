// What the server reads of scenarios/guide/workshop.toml, which explains it. The page reads the rest.
#pragma once

#include "scenarios/layers/guide.hpp"

namespace giveortake {

struct NewRun {
  std::string name;
  std::string title;

  static void declare(auto& add) {
    add(&NewRun::name, "name");
    add(&NewRun::title, "title");
  }
};

struct Menu {
  std::string folder;

  static void declare(auto& add) { add(&Menu::folder, "folder"); }
};

struct AllRuns {
  std::string input;
  std::string unit;
  std::string output;
  std::string note;
  std::string title;

  static void declare(auto& add) {
    add(&AllRuns::input, "input");
    add(&AllRuns::unit, "unit");
    add(&AllRuns::output, "output");
    add(&AllRuns::note, "note");
    add(&AllRuns::title, "title");
  }
};

struct WorkshopGuide {
  std::string first;
  std::vector<NewRun> new_runs;
  std::vector<Menu> menus;
  AllRuns all_runs;

  static void declare(auto& add) {
    add(&WorkshopGuide::first, "first");
    add(&WorkshopGuide::new_runs, "new_runs");
    add(&WorkshopGuide::menus, "menus");
    add(&WorkshopGuide::all_runs, "all_runs");
  }
};

}  // namespace giveortake

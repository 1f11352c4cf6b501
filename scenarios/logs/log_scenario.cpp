#include "scenarios/logs/log_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "scenarios/layers/guide.hpp"
#include "scenarios/layers/toml.hpp"
#include "scenarios/logs/catalogue_match.hpp"

namespace giveortake {
namespace {

using Key = Quantity::Key;

/// Enough digits for any meter, and too few to show the rounding of a long sum.
std::string number_text(double value) { return fmt::format("{}", std::stod(fmt::format("{:.11g}", value))); }

/// A path would say more of the user's machine than a paper should.
std::string file_name(const std::string& path) {
  return path == kStandardStream ? "a piped log" : well_formed(std::filesystem::path(path).filename().string());
}

std::string files_in_words(const std::vector<std::string>& logs) {
  if (logs.size() > 2) return fmt::format("{} and {} other files", file_name(logs[0]), logs.size() - 1);
  return file_name(logs[0]) + (logs.size() == 2 ? " and " + file_name(logs[1]) : "");
}

class ScenarioWriter {
 public:
  ScenarioWriter(LogSummary summary, const ImportRequest& request, std::string tool)
      : summary_(std::move(summary)),
        request_(request),
        tool_(std::move(tool)),
        files_(files_in_words(request.logs)) {
    if (request.energy_alone) summary_.gpu_hours_by_chip.clear();
    for (const std::string& name : request.changes.with) add_users_layer(name);
    for (const Assignment& assignment : request.changes.set) said_by_user_.insert(assignment.name.text);
  }

  void write(const HourlyIntensity* hourly, Imported& imported) {
    name_it();
    if (!request_.energy_alone) scenario_.extends.emplace_back(logs_guide().first_layer);
    add_energy();
    add_hours();
    hourly != nullptr ? add_hourly_intensity(*hourly) : add_grid();
    std::ranges::copy(users_layers_, std::back_inserter(scenario_.extends));
    if (!request_.is_final_run) scenario_.extends.emplace_back(logs_guide().last_layer);
    if (!summary_.leaves_out.empty())
      scenario_.scopes.push_back(
          {.name = request_.is_final_run ? "final_run" : "logged", .also_leaves_out = summary_.leaves_out});
    add_own_emissions();
    add_users_values();

    std::ranges::copy(summary_.remarks.all(), std::back_inserter(imported.warnings));
    imported.scenario = fmt::format("# From {} of {}. Edit anything; 'giveortake print' shows every assumption.\n",
                                    counted(imported.rows, "row"), printable(files_));
    for (const std::string& note : notes_) imported.scenario += "# " + note + "\n";
    for (const std::string& warning : imported.warnings)
      imported.scenario += "# Warning: " + printable(warning) + "\n";
    imported.scenario += write_toml(scenario_);
  }

 private:
  void add_users_layer(const std::string& name) {
    const Document layer = blaming({"--with " + name}, "", [&] { return Resolver().scenario(name); });
    // The scenario may be saved in any folder.
    users_layers_.emplace_back(layer.bundled ? name : layer.path);
    const Scenario own = read_toml(layer.text, layer.origin);
    user_names_hardware_ |= !own.hardware.empty();
    for (const Quantity& quantity : own.quantities) {
      if (quantity.is_defined() || !quantity.dated.empty()) said_by_user_.insert(quantity.name);
    }
  }

  void name_it() {
    const std::string name = well_formed(request_.name.empty() ? request_.project.value_or("") : request_.name);
    scenario_.title = name.empty() ? files_ : name;
    if (!request_.is_final_run)
      scenario_.called = name.empty() ? "the work logged in " + files_ : "the work logged for " + name;
    if (request_.is_final_run && name.empty()) scenario_.called = "this model";
    const TimeSpan span = summary_.span;
    scenario_.year = request_.changes.as_of;
    if (!scenario_.year && span.is_known())
      scenario_.year = as_year(minute_text((span.start + span.end) / 2).substr(0, 4));
  }

  [[nodiscard]] std::string source() const {
    std::string text = fmt::format("{}, {} in {}", tool_, summary_.counted, files_);
    if (!summary_.span.is_known()) return text;
    const auto day = [](double time) { return minute_text(time).substr(0, 10); };
    const std::string first = day(summary_.span.start);
    return text + ", " + first + (first == day(summary_.span.end) ? "" : " to " + day(summary_.span.end));
  }

  /// What the user says stands over what the log does.
  void add_input(const std::string& name, std::map<Key, Written> fields) {
    std::erase_if(fields, [](const auto& field) { return field.second.text.empty(); });
    if (!said_by_user_.contains(name)) scenario_.quantities.push_back({.name = name, .fields = std::move(fields)});
  }

  void add_reported(const std::string& name, double value, const std::string& unit, const std::string& about) {
    add_input(name, {{Key::kValue, number_text(value)},
                     {Key::kUnit, unit},
                     {Key::kBasis, {"reported"}},
                     {Key::kSource, source()},
                     {Key::kAbout, about}});
  }

  void add_intensity(double middle, double doubt, const std::string& from, const std::string& about) {
    add_input(
        "intensity",
        {{Key::kValue, fmt::format("{:.7g} to {:.7g}", middle / doubt, middle * doubt)},
         {Key::kUnit, {"g/kWh"}},
         {Key::kBasis, {"assumed"}},
         {Key::kSource, from},
         {Key::kAbout, fmt::format("A factor of {} either side of {:.4g} g/kWh, {}.", doubt, middle, about)}});
  }

  void add_energy() {
    if (summary_.energy == 0) {
      scenario_.extends.emplace_back("training");
      notes_.emplace_back("The log has no energy, so that is estimated from the hours.");
      return;
    }
    const bool is_of_gpus = summary_.meter == LogSummary::Meter::kGpus;
    const bool is_partial = summary_.unmetered_gpu_hours > 0;
    scenario_.extends.emplace_back(is_of_gpus ? "boundary/metered-gpus"
                                              : (is_partial ? "boundary/partly-metered" : "measured"));
    add_reported(is_of_gpus ? "gpu_energy" : "it_energy", summary_.energy, "kWh", summary_.about_energy);
    if (is_partial)
      add_reported("unmetered_hours", summary_.unmetered_gpu_hours, "h", "The jobs for which it has no energy.");
    if (summary_.is_pue_known) add_reported("pue", summary_.pue, "", "As the tracker was given it.");
  }

  void add_hours() {
    std::string chip;
    if (summary_.gpu_hours() > 0) {
      add_reported("gpu_hours", summary_.gpu_hours(), "h", summary_.about_hours);
      chip = add_chip();
    } else if (summary_.tracked_hours > 0 && !request_.energy_alone) {
      add_reported("tracked_hours", summary_.tracked_hours, "h", "");
    }
    if (!request_.energy_alone && !user_names_hardware_) scenario_.hardware = hardware_in(summary_, chip);
  }

  /// Returns its layer, if the log names one.
  std::string add_chip() {
    const bool needs_power =
        (summary_.energy == 0 || summary_.unmetered_gpu_hours > 0) && !said_by_user_.contains("gpu_power");
    if (!needs_power && said_by_user_.contains("price")) return "";
    std::string chip = chip_layer_for(summary_);
    scenario_.extends.emplace_back(chip.empty() ? logs_guide().unlisted_chip : chip);
    if (!chip.empty()) return chip;
    if (needs_power) {
      summary_.remarks.add(
          why_no_chip_fits(summary_) +
          ", so its power and its rent are wide guesses; add --with gpu/NAME, or set gpu_power and price");
    } else {
      notes_.push_back("The rent is a wide guess, as " + printable(why_no_chip_fits(summary_)) +
                       ". Set price if you know it.");
    }
    return "";
  }

  void add_grid() {
    if (said_by_user_.contains("intensity")) return;
    if (const std::string grid = grid_layer_for(summary_); !grid.empty()) {
      scenario_.extends.emplace_back(grid);
    } else if (summary_.intensity) {
      add_intensity(*summary_.intensity, logs_guide().doubt_of_logged_intensity, source(),
                    "the log's own figure, for the site");
    } else {
      notes_.emplace_back(
          "Its grid could be any in the world. To narrow that, extend one such as \"grid/france\" too.");
    }
  }

  void add_hourly_intensity(const HourlyIntensity& hourly) {
    if (said_by_user_.contains("intensity"))
      throw InputError("--with or --set gives an intensity too", "give only one of them", {"--intensity"});
    add_intensity(
        hourly.mean(summary_.weighing), logs_guide().doubt_of_hourly_intensity,
        fmt::format("'{}' in {}, weighted by when the work ran{}", hourly.header(), file_name(request_.intensity),
                    request_.time_zone.empty() ? "" : " (log times in " + request_.time_zone + ")"),
        "for doubt about the export's method");
    scenario_.location = hourly.zone();
  }

  void add_own_emissions() {
    if (!summary_.emissions) return;
    std::string why = "check the grid and the PUE";
    if (summary_.intensity)
      why =
          fmt::format("it took {:.3g} g/kWh and {}; set intensity and pue if you know them", *summary_.intensity,
                      summary_.pue > 1 ? fmt::format("a PUE of {:.3g}", summary_.pue) : "no data-centre overhead");
    scenario_.quantities.push_back({.name = "emissions",
                                    .is_output = true,
                                    .fields = {{Key::kHeadline, fmt::format("{:.7g} kg", *summary_.emissions)},
                                               {Key::kHeadlineBy, tool_},
                                               {Key::kHeadlineWarning, why}}});
  }

  void add_users_values() {
    // Laid as --set is, so that a name that is nothing's is refused.
    resolve({"the imported scenario", write_toml(scenario_)}, {.set = request_.changes.set});
    for (const Assignment& assignment : request_.changes.set) {
      std::erase_if(scenario_.quantities, [&](const Quantity& one) { return one.name == assignment.name.text; });
      scenario_.quantities.push_back(
          {.name = assignment.name.text,
           .fields = {{Key::kValue, assignment.value}, {Key::kSource, {"Our own figure"}}},
           .data = assignment.data});
    }
  }

  LogSummary summary_;
  const ImportRequest& request_;
  std::string tool_;
  std::string files_;
  std::vector<Written> users_layers_;
  std::set<std::string> said_by_user_;
  bool user_names_hardware_ = false;
  std::vector<std::string> notes_;
  Scenario scenario_;
};

}  // namespace

void write_log_scenario(LogSummary summary, const ImportRequest& request, const HourlyIntensity* hourly,
                        Imported& imported) {
  ScenarioWriter(std::move(summary), request, imported.tool).write(hourly, imported);
}

}  // namespace giveortake

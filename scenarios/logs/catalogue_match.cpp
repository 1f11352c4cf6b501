#include "scenarios/logs/catalogue_match.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lookup.hpp"
#include "scenarios/layers/catalogue.hpp"
#include "scenarios/layers/guide.hpp"

namespace giveortake {
namespace {

std::string bundled_in(std::string_view folder, const std::string& name) {
  const BundledFile* file = find_bundled(name);
  return file != nullptr && file->name.starts_with(folder) ? std::string(file->name) : "";
}

std::string without_count(const std::string& logged) {
  return shape_of_digits(logged).starts_with("# x ") ? logged.substr(logged.find('x') + 2) : logged;
}

std::string layer_of_chip(const std::string& logged) {
  const std::string name = without_count(logged);
  for (const std::string& prefix : logs_guide().chip_prefixes) {
    if (std::string layer = bundled_in("gpu/", prefix + name); !layer.empty()) return layer;
  }
  return "";
}

/// The most used first, and none that is unnamed or unused.
std::vector<std::string> chips_in(const LogSummary& summary) {
  constexpr std::size_t kMostNamed = 4;
  std::map<std::string, double> hours_by_name;
  for (const auto& [name, hours] : summary.gpu_hours_by_chip) {
    if (hours > 0 && !name.empty()) hours_by_name[summary.is_one_machine ? name : without_count(name)] += hours;
  }
  std::vector<std::string> names = names_of(hours_by_name, [](const auto& entry) { return entry.first; });
  std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) { return hours_by_name[name]; });
  if (names.size() > kMostNamed) {
    names.resize(kMostNamed);
    names.back() = "others";
  }
  return names;
}

/// CodeCarbon looks its intensity up by the code, so that decides.
std::string layer_of_country(const LoggedPlace& place, Remarks& remarks) {
  std::string by_name = bundled_in("grid/", "grid/" + place.country);
  if (by_name.empty()) by_name = bundled_in("grid/", place.country);
  if (place.iso_code.empty()) return by_name;
  std::string by_code = bundled_in("grid/", "grid/" + place.iso_code);
  if (!by_name.empty() && by_name != by_code) {
    remarks.add(fmt::format("the log names {}, but its country code is {}, and the code is followed",
                            quoted_text(place.country), quoted_text(place.iso_code)));
  }
  return by_code;
}

}  // namespace

std::string chip_layer_for(LogSummary& summary) {
  std::map<std::string, double> hours_by_layer;
  for (const auto& [name, hours] : summary.gpu_hours_by_chip) hours_by_layer[layer_of_chip(name)] += hours;
  const double all = summary.gpu_hours();
  for (const auto& [layer, hours] : hours_by_layer) {
    if (layer.empty() || hours < logs_guide().share_of_main_chip * all) continue;
    if (hours < all * (1 - 1e-9))
      summary.remarks.add(
          fmt::format("{:.4g} GPU-hours on other or unnamed chips are taken to be on {} too", all - hours, layer));
    return layer;
  }
  return "";
}

std::string why_no_chip_fits(const LogSummary& summary) {
  const std::vector<std::string> chips = chips_in(summary);
  return chips.empty() ? "the log names no chip" : "no one bundled chip fits " + listed(chips);
}

std::string grid_layer_for(LogSummary& summary) {
  std::set<std::string> countries;
  std::set<std::string> regions;
  std::set<std::string> names;
  for (const LoggedPlace& place : summary.places) {
    const std::string& country = *countries.insert(layer_of_country(place, summary.remarks)).first;
    regions.insert(country.empty() || place.region.empty() ? ""
                                                           : bundled_in("grid/", country + "-" + place.region));
    if (const std::string& name = place.country.empty() ? place.iso_code : place.country; !name.empty())
      names.insert(quoted_text(name));
  }
  if (regions.size() == 1 && !regions.begin()->empty()) return *regions.begin();
  if (countries.size() == 1 && !countries.begin()->empty()) return *countries.begin();
  if (!names.empty()) {
    summary.remarks.add(
        fmt::format("no one bundled grid fits {}, so {}; add --with grid/NAME, or set intensity",
                    listed(std::vector(names.begin(), names.end()), ", "),
                    summary.intensity ? "the log's own intensity stands in" : "it could be anywhere"));
  }
  return "";
}

std::string hardware_in(const LogSummary& summary, const std::string& chip_layer) {
  const std::vector<std::string> chips = chips_in(summary);
  if (summary.gpu_hours() == 0) return summary.processor;
  return !chip_layer.empty() && chips.size() == 1 && chips[0].find(' ') == std::string::npos ? "" : listed(chips);
}

}  // namespace giveortake

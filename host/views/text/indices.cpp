#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "base/text.hpp"
#include "host/views/text/layout.hpp"
#include "host/views/text/render.hpp"
#include "host/views/wording/format.hpp"

namespace giveortake {
namespace {

constexpr std::size_t kMostDrivers = 3;
constexpr double kLeastDriver = 0.005;  // less would be shown as 0%
constexpr std::size_t kMostRowsUnasked = 10;
constexpr std::size_t kMostPairs = 10;

/// The output's formula does not use the input at all.
bool is_absent(const Index* index) { return index == nullptr || (index->low == 0 && index->high == 0); }

template <class Key>
Keyed<Key, Index> largest_first(Keyed<Key, Index> indices) {
  std::erase_if(indices, [](const auto& entry) { return is_absent(&entry.second); });
  std::ranges::stable_sort(indices, std::greater{}, [](const auto& entry) { return entry.second.value; });
  return indices;
}

std::string cell(const Index* index) {
  if (index == nullptr) return "";
  return fmt::format("{:6.3f} ({:.3f} to {:.3f}){}", index->value, index->low, index->high,
                     index->could_be_zero() ? "*" : "");
}

/// Returns the number of rows.
std::size_t add_rows(const std::string& name, const Sensitivity& sensitivity, Table& table) {
  std::size_t rows = 0;
  if (!sensitivity.total.empty()) table.add_row({name, "first order", "total"});
  for (const auto& [input, total] : largest_first(sensitivity.total)) {
    table.add_row({"  " + input, cell(sensitivity.first.find(input)), cell(&total)});
    ++rows;
  }
  const auto add_list = [&](const char* heading, const auto& indices, std::size_t most) {
    auto shown = largest_first(indices);
    if (!shown.empty())
      table.add_row({name, shown.size() > most ? fmt::format("{} (the largest {})", heading, most) : heading});
    shown.resize(std::min(shown.size(), most));
    for (const auto& [input, index] : shown) table.add_row({"  " + key_text(input), cell(&index)});
    rows += shown.size();
  };
  if (sensitivity.method == Sensitivity::kGivenData) add_list("first order", sensitivity.first, SIZE_MAX);
  add_list("pair alone", sensitivity.second, kMostPairs);
  add_list("Shapley effect", sensitivity.shapley, SIZE_MAX);
  return rows;
}

}  // namespace

std::string main_drivers(const Result& result, const OutputResult& output) {
  if (!output.sensitivity) return "";
  const Sensitivity& sensitivity = *output.sensitivity;
  std::vector<std::string> drivers;
  for (const auto& [name, index] : largest_first(sensitivity.drivers())) {
    const bool is_group = std::ranges::count(result.groups, name) > 0;
    if (is_group || index.could_be_zero() || index.value < kLeastDriver || drivers.size() == kMostDrivers) continue;
    drivers.push_back(fmt::format("{} {:.0f}%", name, 100 * std::min(index.value, 1.0)));
  }
  return listed(drivers, ", ");
}

std::string render_indices(const Result& result) {
  Table table("lll");
  std::size_t rows = 0;
  std::set<std::string> scales;
  std::set<std::string> blocks;
  for (const auto& [name, output] : result.outputs) {
    if (!output.sensitivity) continue;
    const bool fell_back = output.sensitivity->scale != result.scale;
    rows += add_rows(name + (fell_back ? " (linear scale)" : ""), *output.sensitivity, table);
    scales.insert(output.sensitivity->scale);
  }
  for (const auto& [name, kind] : result.factors()) {
    if (kind == "block" && std::ranges::count(result.analyses, "sobol") > 0) blocks.insert(name);
  }
  if (scales.empty()) return "";

  const char* kind = std::ranges::count(result.analyses, "shapley") > 0 ? "Shapley effects" : "total Sobol indices";
  std::string note = fmt::format(
      "Drivers are shares of the variance{} ({}).",
      scales.contains("log")
          ? (scales.size() == 1 ? " on a log scale" : ", on a log scale where the figure is always positive")
          : "",
      result.evidence ? "first-order indices, estimated from the kept samples" : kind);
  if (result.evidence)
    note +=
        " The evidence makes inputs dependent, which this allows for: shares may overlap, and add up to more than "
        "100%.";
  if (!blocks.empty())
    note +=
        " Sobol indices treat dependent inputs as one group: " + listed(std::vector(blocks.begin(), blocks.end())) +
        ".";
  if (!result.indices_requested && rows > kMostRowsUnasked) return wrapped(note);

  const std::string body = table.str();
  return fmt::format("{}\nSensitivity indices, with 95% intervals, from {} {} samples\n{}{}", wrapped(note),
                     grouped(result.sensitivity_samples), result.evidence ? "kept" : "base", body,
                     body.find(")*") == std::string::npos ? "" : "  * cannot be told from zero\n");
}

}  // namespace giveortake

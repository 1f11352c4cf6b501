#include "host/analyses/draws.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenarios/model/formulas.hpp"
#include "scenarios/tables/arrays.hpp"

namespace giveortake {
namespace {

/// What a sampler adds to its draws.
bool is_bookkeeping(const std::string& header) {
  return header.ends_with("__") ||
         std::ranges::count(std::array{".chain", ".iteration", ".draw", "chain", "draw"}, header) > 0;
}

FoundColumns find_columns(const Request& request, std::span<const WantedColumn> wanted) {
  if (request.draws.empty()) return match_arrays(*request.draws_in_memory, wanted);
  if (request.read_binary_draws != nullptr) {
    if (std::optional<FoundColumns> found = request.read_binary_draws(request.draws, wanted))
      return std::move(*found);
  }
  return read_columns(blaming({"--draws"}, "", [&] { return request.resolver.table(request.draws); }), wanted);
}

}  // namespace

std::shared_ptr<const Draws> draws_for(const Request& request, Scenario& scenario) {
  if (request.draws.empty() && !request.draws_in_memory) return nullptr;
  const std::string& path = request.draws.empty() ? request.draws_in_memory->origin : request.draws;
  if (!request.draws.empty()) scenario.files_read.push_back(path);
  std::vector<WantedColumn> wanted;
  std::vector<std::string> names;
  for (const Quantity& quantity : scenario.quantities) {
    if (quantity.is_output) continue;
    wanted.push_back({quantity.name, declared_unit(quantity)});
    names.push_back(quantity.name);
  }
  FoundColumns found = find_columns(request, wanted);
  refuse_weighted_draws(found.unused, path);
  std::ranges::move(found.warnings, std::back_inserter(scenario.warnings));
  std::erase_if(found.unused, is_bookkeeping);
  Draws draws{path};
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!found.values[i].empty()) draws.columns.push_back({wanted[i].name, std::move(found.values[i])});
  }
  if (draws.columns.empty()) {
    throw InputError("no column of draws is named after an input",
                     suggestion(found.unused.empty() ? "" : found.unused[0], names), {path});
  }
  constexpr std::size_t kMostNamed = 12;
  std::vector<std::string> unused;
  for (const std::string& header : found.unused) {
    const std::string near = closest(header, names);
    if (unused.size() < kMostNamed)
      unused.push_back(quoted_text(header) + (near.empty() ? "" : " (did you mean '" + near + "'?)"));
  }
  if (found.unused.size() > kMostNamed) unused.push_back(fmt::format("{} more", found.unused.size() - kMostNamed));
  if (!unused.empty())
    scenario.warnings.push_back(
        fmt::format("{}: columns that name no input are not used: {}", path, listed(unused)));
  return std::make_shared<Draws>(std::move(draws));
}

}  // namespace giveortake

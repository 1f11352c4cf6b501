#include "host/analyses/draws.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "scenarios/model/formulas.hpp"

namespace giveortake {
namespace {

FoundColumns match_columns(const Draws& given, std::span<const WantedColumn> wanted) {
  FoundColumns found{std::vector<std::vector<double>>(wanted.size())};
  for (const Draws::Column& column : given.columns) {
    auto match = std::ranges::find(wanted, column.input, &WantedColumn::name);
    if (match == wanted.end())
      match = std::ranges::find_if(wanted, [&](const WantedColumn& one) { return one.matches(column.input); });
    if (match == wanted.end()) {
      found.unused.push_back(column.input);
      continue;
    }
    blaming({given.origin}, "column " + quoted_text(column.input), [&] {
      std::vector<double>& values = found.values[match - wanted.begin()];
      if (!values.empty())
        throw InputError("another column also gives '" + match->name + "'", "rename or remove one");
      require_finite(values = column.values);
      match->convert(column.input, values);
    });
  }
  return found;
}

FoundColumns find_columns(const Request& request, std::span<const WantedColumn> wanted) {
  if (request.draws.empty()) return match_columns(*request.draws_in_memory, wanted);
  if (request.read_binary_draws != nullptr) {
    if (std::optional<FoundColumns> found = request.read_binary_draws(request.draws, wanted))
      return std::move(*found);
  }
  return read_columns(blaming({"--draws"}, "", [&] { return request.resolver.table(request.draws); }), wanted);
}

}  // namespace

void require_finite(const std::vector<double>& draws) {
  const auto bad = std::ranges::find_if_not(draws, [](double value) { return std::isfinite(value); });
  if (bad != draws.end())
    throw InputError(fmt::format("draw {} is {}", bad - draws.begin() + 1, *bad),
                     "remove the draws that are not finite");
}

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

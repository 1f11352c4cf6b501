#include "scenarios/tables/arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lookup.hpp"
#include "scenarios/tables/heading.hpp"

namespace giveortake {
namespace {

using Axis = Draws::Axis;
using Axes = std::vector<Axis>;

void require_finite(const std::vector<double>& draws) {
  const auto bad = std::ranges::find_if_not(draws, [](double value) { return std::isfinite(value); });
  if (bad != draws.end())
    throw InputError(fmt::format("draw {} is {}", bad - draws.begin() + 1, *bad),
                     "remove the draws that are not finite");
}

/// netCDF and xarray make names up for dimensions that have none.
bool is_unnamed(const Axis& axis) {
  return axis.name.empty() || axis.name.starts_with("phony_dim_") || axis.name.starts_with("dim_");
}

bool runs_over_draws(const Axis& axis) {
  const std::string name = lowercase(axis.name);
  return std::ranges::any_of(std::array{"chain", "draw", "sample", "iteration", "walker", "step"},
                             [&](const std::string& word) { return name == word || name == word + "s"; });
}

std::string described(const Axes& axes) {
  std::vector<std::string> parts;
  for (const Axis& axis : axes)
    parts.push_back(is_unnamed(axis) ? std::to_string(axis.size) : fmt::format("{}: {}", axis.name, axis.size));
  return "(" + listed(parts, ", ") + ")";
}

void require_one_quantity(const Axes& axes) {
  const char* hint = "an input takes one number a draw, so choose one of them first";
  if (axes.size() < 2) return;
  for (const Axis& axis : axes) {
    if (is_unnamed(axis) || runs_over_draws(axis)) continue;
    throw InputError(
        fmt::format("its dimension {} holds {} quantities in each draw", quoted_text(axis.name), axis.size), hint);
  }
  if (axes.size() > 2) throw InputError("its shape " + described(axes) + " is more than chains by draws", hint);
}

/// Lays its values out as those of the first column are.
void align(Draws::Column& column, const Axes& first) {
  const Axes& own = column.axes;
  if (own.size() < 2 && first.size() < 2 && !std::ranges::equal(own, first, {}, &Axis::size, &Axis::size))
    throw InputError("the columns differ in length", "give every input one value a draw");
  const bool is_named = own.size() == 2 && first.size() == 2 && std::ranges::none_of(own, is_unnamed) &&
                        std::ranges::none_of(first, is_unnamed);
  const bool is_transposed = is_named && own[0].name == first[1].name && own[1].name == first[0].name;
  const Axes laid = is_transposed ? Axes{own[1], own[0]} : own;
  if (!std::ranges::equal(laid, first, {}, &Axis::size, &Axis::size) ||
      (is_named && !std::ranges::equal(laid, first, {}, &Axis::name, &Axis::name))) {
    throw InputError(
        fmt::format("its shape differs from the others': {}, not {}", described(own), described(first)),
        "give every input one value a draw");
  }
  if (!is_transposed) return;
  std::vector<double> values(column.values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i % own[1].size * own[0].size + i / own[1].size] = column.values[i];
  column.values = std::move(values);
}

long double factor_for(const Draws::Column& column, const WantedColumn& wanted, FoundColumns& found,
                       const std::string& subject) {
  const std::string header = column.unit.empty() ? column.input : fmt::format("{} ({})", column.input, column.unit);
  // What is declared to be a unit is never passed over as a note.
  if (!wanted.unit.is_dimensionless()) Unit::parse_as(column.unit, wanted.unit);
  const Heading heading = Heading::read(header, wanted.unit, wanted.name);
  if (!heading.doubt.empty()) found.warnings.push_back(subject + ": " + heading.doubt);
  return heading.factor;
}

}  // namespace

FoundColumns match_arrays(Draws given, std::span<const WantedColumn> wanted) {
  FoundColumns found{std::vector<std::vector<double>>(wanted.size())};
  std::optional<Axes> first;
  for (Draws::Column& column : given.columns) {
    auto match = std::ranges::find(wanted, column.input, &WantedColumn::name);
    if (match == wanted.end())
      match = std::ranges::find_if(wanted, [&](const WantedColumn& one) { return one.matches(column.input); });
    if (match == wanted.end()) {
      found.unused.push_back(column.input);
      continue;
    }
    const std::string subject = "column " + quoted_text(column.input);
    blaming({given.origin}, subject, [&] {
      std::vector<double>& values = found.values[match - wanted.begin()];
      if (!values.empty())
        throw InputError("another column also gives '" + match->name + "'", "rename or remove one");
      require_finite(column.values);
      std::erase_if(column.axes, [](const Axis& axis) { return axis.size == 1; });
      require_one_quantity(column.axes);
      if (!first && column.axes.size() == 2 && std::ranges::any_of(column.axes, is_unnamed)) {
        found.warnings.push_back(
            fmt::format("{}: {} has the shape {}, which is taken to be chains and draws of one quantity",
                        given.origin, subject, described(column.axes)));
      }
      if (!first) first = column.axes;
      align(column, *first);
      const long double factor = factor_for(column, *match, found, given.origin + ": " + subject);
      values = std::move(column.values);
      for (double& value : values) value = static_cast<double>(value * factor);
    });
  }
  return found;
}

}  // namespace giveortake

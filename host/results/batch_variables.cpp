// A batch as arrays: each row's own, stacked along `run`, over the union of their outputs and inputs.

#include <algorithm>
#include <functional>
#include <map>

#include "host/results/variables.hpp"

namespace giveortake {
namespace {

using Texts = std::vector<std::string>;

class Stack {
 public:
  explicit Stack(std::size_t rows) : rows_(rows) {}

  /// Every row's coordinates come first, since they fix the shapes.
  void add_coordinates(const std::vector<Variable>& variables) {
    for (const Variable& variable : variables) {
      if (!variable.is_coordinate()) continue;
      Variable& known = coordinates_.try_emplace(variable.name, variable).first->second;
      const auto* names = std::get_if<Texts>(&variable.values);
      for (std::size_t i = 0; names != nullptr && i < names->size(); ++i) {
        auto& all = std::get<Texts>(known.values);
        if (std::ranges::count(all, (*names)[i]) == 0) all.push_back((*names)[i]);
      }
    }
  }

  void add_row(std::size_t row, const std::vector<Variable>& variables) {
    for (const Variable& variable : variables) {
      if (variable.is_coordinate()) continue;
      std::vector<std::size_t> places{row};
      std::size_t size = rows_;
      for (const std::string& dimension : variable.dimensions) {
        std::vector<std::size_t> deeper;
        const std::vector<std::size_t> own = positions(dimension, variables);
        for (const std::size_t outer : places) {
          for (const std::size_t position : own) deeper.push_back(outer * length(dimension) + position);
        }
        places = std::move(deeper);
        size *= length(dimension);
      }
      std::visit(
          [&]<class Value>(const std::vector<Value>& values) {
            auto& all = std::get<std::vector<Value>>(stacked<Value>(variable, size).values);
            for (std::size_t i = 0; i < places.size(); ++i) all[places[i]] = values.at(i);
          },
          variable.values);
    }
  }

  void move_into(std::vector<Variable>& all) {
    for (auto* variables : {&coordinates_, &stacked_}) {
      for (auto& [name, variable] : *variables) all.push_back(std::move(variable));
    }
  }

 private:
  [[nodiscard]] std::size_t length(const std::string& dimension) const {
    if (dimension == "bin" || dimension == "edge") return Histogram::kBins + (dimension == "edge" ? 1 : 0);
    return size_of(coordinates_.at(dimension).values);
  }

  /// Where each of a row's entries along a dimension lies in the union.
  [[nodiscard]] std::vector<std::size_t> positions(const std::string& dimension,
                                                   const std::vector<Variable>& variables) const {
    const auto own = std::ranges::find(variables, dimension, &Variable::name);
    const auto* names = own == variables.end() ? nullptr : std::get_if<Texts>(&own->values);
    std::vector<std::size_t> found(names != nullptr ? names->size() : length(dimension));
    for (std::size_t i = 0; i < found.size(); ++i) {
      const Texts* all = names != nullptr ? &std::get<Texts>(coordinates_.at(dimension).values) : nullptr;
      found[i] = all != nullptr ? std::ranges::find(*all, (*names)[i]) - all->begin() : i;
    }
    return found;
  }

  template <class Value>
  Variable& stacked(const Variable& like, std::size_t size) {
    const auto [entry, is_new] = stacked_.try_emplace(like.name);
    if (!is_new) return entry->second;
    Value absent{};
    if constexpr (std::is_same_v<Value, double>) absent = kNaN;
    entry->second = {like.name, like.dimensions, like.meaning, std::vector<Value>(size, absent)};
    entry->second.dimensions.insert(entry->second.dimensions.begin(), "run");
    return entry->second;
  }

  std::size_t rows_;
  std::map<std::string, Variable> coordinates_;
  std::map<std::string, Variable> stacked_;
};

}  // namespace

std::vector<Variable> variables_of(const Batch& batch) {
  std::vector<Variable> all;
  const auto add = [&](const std::string& name, const char* meaning, auto get) {
    std::vector<std::remove_cvref_t<std::invoke_result_t<decltype(get), const BatchRow&>>> values;
    for (const BatchRow& row : batch.rows) values.push_back(std::invoke(get, row));
    all.push_back({name, {"run"}, meaning, std::move(values)});
  };
  const auto joined = [](const Texts& names) {
    std::string text;
    for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
    return text;
  };
  add("run", "the name of each row", &BatchRow::name);
  add("line", "its line in the table", &BatchRow::line);
  add("error", "why it did not run", &BatchRow::error);
  add("price_date", "the date of its prices", &BatchRow::price_date);
  add("fell_back", "its empty cells, which kept the scenario's values",
      [&](const BatchRow& row) { return joined(row.fell_back); });
  add("scenario", "its resolved scenario",
      [](const BatchRow& row) { return row.result ? row.result->scenario : ""; });
  if (!batch.rows.empty()) {
    const Named<std::string>& carried = batch.rows[0].carried;
    Texts headers;
    Texts cells;
    for (const auto& [header, cell] : carried) headers.push_back(header);
    for (const BatchRow& row : batch.rows) {
      for (const std::string& header : headers) cells.push_back(row.carried[header]);
    }
    if (!headers.empty()) all.push_back({"column", {"column"}, "the columns that were carried through", headers});
    if (!headers.empty()) all.push_back({"carried", {"run", "column"}, "their cells", cells});
  }

  Stack stack(batch.rows.size());
  for (const BatchRow& row : batch.rows) {
    if (row.result) stack.add_coordinates(variables_of(*row.result));
  }
  for (std::size_t i = 0; i < batch.rows.size(); ++i) {
    if (const std::optional<Result>& result = batch.rows[i].result) stack.add_row(i, variables_of(*result));
  }
  stack.move_into(all);
  return all;
}

}  // namespace giveortake

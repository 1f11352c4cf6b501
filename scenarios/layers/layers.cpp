#include "scenarios/layers/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "scenarios/layers/dating.hpp"
#include "scenarios/layers/follows_from.hpp"
#include "scenarios/layers/merging.hpp"
#include "scenarios/layers/parts.hpp"
#include "scenarios/layers/toml.hpp"
#include "scenarios/model/formulas.hpp"
#include "scenarios/tables/table.hpp"

namespace giveortake {
namespace {

using Key = Quantity::Key;

/// What a scenario and all its parts have read between them.
struct Budget {
  const Resolver& resolver;
  std::vector<std::string> open;
  std::size_t files = 0;
  std::size_t bytes = 0;
};

class LayerStack {
 public:
  explicit LayerStack(Budget& budget, std::size_t depth = 0) : budget_(budget), depth_(depth) {}

  Scenario flatten(const Document& document, const Changes& changes, std::optional<int> outer_year = {}) {
    lay(document, changes, outer_year);
    return finish(changes, {});
  }

  void lay(const Document& document, const Changes& changes, std::optional<int> outer_year = {}) {
    dating_ = Dating(changes.as_of);
    result_.origin = document.origin;
    result_.aliases = lay_file(document, outer_year);
    if (changes.as_of) result_.year = changes.as_of;
    if (result_.title.empty()) result_.title = std::filesystem::path(document.origin).stem().string();

    what_if_ = true;
    for (const std::string& name : changes.with) {
      const Document layer = blaming({"--with " + name}, "", [&] { return budget_.resolver.scenario(name); });
      if (laid_.contains(identity(layer))) {
        result_.warnings.push_back(fmt::format("--with {} changes nothing: it is already one of the layers", name));
      }
      lay_file(layer);
    }
    for (const Assignment& assignment : changes.set) set(assignment);
  }

  /// So that copies need not each parse them. A fault is left for the copy that uses the text.
  void parse_ahead() const {
    for (const Quantity& quantity : result_.quantities) {
      for (const auto& [key, written] : quantity.fields) {
        try {
          if (key == Key::kFormula || key == Key::kFollowsFrom) std::ignore = written.formula();
          if (key == Key::kUnit) std::ignore = written.unit();
          if (key == Key::kLow || key == Key::kHigh || key == Key::kBetweenRows) std::ignore = written.value();
        } catch (const InputError&) {
          continue;
        }
      }
    }
  }

  Scenario finish(const Changes& changes, std::span<const Assignment> more) {
    for (const Assignment& assignment : more) set(assignment);
    dating_.warn_of_distant_years(result_.warnings);
    apply_follows_from(result_);
    share_inputs(result_);
    std::ranges::copy(changes.given, std::back_inserter(result_.given));
    if (has_parts_) direct_evidence_to_parts(result_);
    if (depth_ == 0 && !has_parts_) dating_.warn_if_as_of_is_idle(changes, result_.warnings);
    return std::move(result_);
  }

  Scenario join(const Scenario& a, const Scenario& b, const std::vector<Assignment>& assignments) {
    result_ = {.origin = "compare", .title = a.title + " against " + b.title, .run = a.run};
    result_.is_blank = a.is_blank && b.is_blank;
    lay_part(as_part(a, "a"));
    lay_part(as_part(b, "b"));
    what_if_ = true;
    for (const Assignment& assignment : assignments) set(assignment);
    apply_follows_from(result_);
    return std::move(result_);
  }

 private:
  static std::string identity(const Document& document) {
    return (document.path.empty() ? document.origin : document.path) +
           (document.year ? fmt::format("@{}", *document.year) : "");
  }

  /// Depth first, and each file once. Returns the file's own aliases.
  std::vector<std::string> lay_file(const Document& document, std::optional<int> outer_year = {}) {
    if (std::ranges::count(budget_.open, identity(document)) > 0) {
      throw InputError(
          quoted_text(document.origin) + " extends itself or is a part of itself, directly or through other files",
          "remove one link from the loop");
    }
    const bool is_new = laid_.insert(identity(document)).second;
    // A file costs a reading each time that it is named. A stored scenario is no file, and may carry a long table.
    if (!document.path.empty()) budget_.bytes += document.text.size();
    if (laid_.size() > limits::kLayers || ++budget_.files > limits::kLayersWithParts ||
        budget_.bytes > limits::kScenarioBytes) {
      throw InputError(fmt::format("the layers exceed the limit of {} files ({} with all parts) or {} MiB",
                                   limits::kLayers, limits::kLayersWithParts, limits::kScenarioBytes >> 20),
                       "join or shorten them");
    }
    if (!is_new) return {};
    if (!document.path.empty()) result_.files_read.push_back(document.path);

    Scenario layer = read_toml(document.text, document.origin);
    if (!outer_year) outer_year = layer.year;
    dating_.note_year(outer_year);
    budget_.open.push_back(identity(document));
    for (const Written& base : layer.extends) {
      blaming(base.place, "", [&] { lay_file(budget_.resolver.scenario(base.text, &document), outer_year); });
    }
    for (const auto& part : layer.parts) {
      blaming(part.second.place, "", [&] { read_part(part.first, part.second.text, document, outer_year); });
    }
    budget_.open.pop_back();
    lay_items(result_.shared, layer.shared, &Written::text, kReplace);

    if (!what_if_) take_identity(layer, document);
    if (!layer.hardware.empty()) result_.hardware = layer.hardware;
    if (!layer.location.empty()) result_.location = layer.location;
    if (document.year &&
        std::ranges::all_of(layer.quantities, [](const Quantity& quantity) { return quantity.dated.empty(); })) {
      throw InputError(
          quoted_text(document.origin) + " has no values by year",
          fmt::format("leave out '@{}'; to date the layers that it extends, use --as-of", *document.year));
    }
    for (const Quantity& quantity : layer.quantities) {
      for (const std::string& name : targets_of(quantity)) lay_as(name, quantity, document, outer_year);
    }
    lay_scopes(result_.scopes, layer.scopes);
    lay_items(result_.correlations, layer.correlations, &Correlation::between, kReplace);
    for (const Correlation& correlation : layer.correlations) {
      for (const std::string& name : correlation.between) note_change(name);
    }
    lay_items(result_.groups, layer.groups, &Group::name, kReplace);
    std::ranges::move(layer.given, std::back_inserter(result_.given));
    std::ranges::move(layer.claims, std::back_inserter(result_.claims));
    for (const auto& [option, value] : layer.run) result_.run[option] = value;
    return std::move(layer.aliases);
  }

  void take_identity(const Scenario& layer, const Document& document) {
    if (!layer.title.empty()) result_.title = layer.title;
    if (!layer.title.empty() || !layer.called.empty()) result_.called = layer.called;
    if (layer.year) result_.year = layer.year;
    result_.is_blank = document.bundled && layer.developer.empty();
  }

  void read_part(const std::string& name, const std::string& file, const Document& from,
                 std::optional<int> outer_year) {
    if (depth_ == limits::kPartsDeep)
      throw InputError(fmt::format("parts are nested more than {} deep", limits::kPartsDeep),
                       "flatten some of them");
    Scenario part =
        as_part(LayerStack(budget_, depth_ + 1)
                    .flatten(budget_.resolver.scenario(file, &from), {.as_of = dating_.as_of()}, outer_year),
                name);
    for (Quantity& quantity : part.quantities) {
      if (quantity.is_output) quantity.fields[Key::kReport] = Written::flag(false, quantity.place);
    }
    lay_part(std::move(part));
  }

  void lay_part(Scenario part) {
    has_parts_ = true;
    for (Quantity& quantity : part.quantities) {
      if (!index_.emplace(quantity.name, result_.quantities.size()).second) {
        throw InputError(quoted_text(quantity.name) + " is already defined", "give each part a name of its own");
      }
      result_.quantities.push_back(std::move(quantity));
    }
    if (index_.size() > limits::kInputs + limits::kFormulas) {
      throw InputError(fmt::format("the parts have more than {} inputs and outputs between them",
                                   limits::kInputs + limits::kFormulas),
                       "use fewer parts");
    }
    const auto append = [&](auto list) { std::ranges::move(part.*list, std::back_inserter(result_.*list)); };
    append(&Scenario::scopes);
    append(&Scenario::correlations);
    append(&Scenario::groups);
    append(&Scenario::given);
    append(&Scenario::changed);
    append(&Scenario::files_read);
    result_.has_replaced_values |= part.has_replaced_values;
    for (std::string& warning : part.warnings) {
      if (std::ranges::count(result_.warnings, warning) == 0) result_.warnings.push_back(std::move(warning));
    }
  }

  /// An input that is shared, or that comes from --with, goes to each part that has one of its name.
  [[nodiscard]] std::vector<std::string> targets_of(const Quantity& quantity) const {
    const bool reaches_parts = has_parts_ && !quantity.is_output &&
                               (what_if_ || std::ranges::count(result_.shared, quantity.name, &Written::text) > 0);
    const std::vector<std::string> names =
        reaches_parts ? names_meant(result_, quantity.name) : std::vector<std::string>();
    return names.empty() ? std::vector{quantity.name} : names;
  }

  void lay_as(const std::string& name, Quantity quantity, const Document& document, std::optional<int> outer_year) {
    quantity.name = name;
    if (quantity.flag(Key::kFallback) && !give_way(quantity)) return;
    quantity.fields.erase(Key::kFallback);
    if (quantity.dated.empty()) return lay_quantity(std::move(quantity), &document);
    lay_dated(std::move(quantity), document, outer_year);
  }

  /// A fallback leaves an earlier definition standing, and only adds what that lacks. False if it has nothing to
  /// add.
  bool give_way(Quantity& fallback) const {
    const auto entry = index_.find(fallback.name);
    if (entry == index_.end() || !result_.quantities[entry->second].is_defined()) return true;
    const Quantity& earlier = result_.quantities[entry->second];
    std::erase_if(fallback.fields, [&](const auto& field) {
      return earlier.find(field.first) != nullptr || Quantity::is_of_definition(field.first);
    });
    fallback.dated.clear();
    return earlier.is_output == fallback.is_output;
  }

  void lay_dated(Quantity quantity, const Document& document, std::optional<int> outer_year) {
    const Dating::Choice choice = dating_.choose(quantity, document, outer_year);
    const std::string name = quantity.name;
    if (choice.is_moved) note_change(name, true);
    for (const auto& [key, written] : quantity.dated[choice.year]) quantity.fields[key] = written;
    lay_quantity(std::move(quantity), &document);
    dating_.keep(name, choice);
  }

  void note_change(const std::string& name, bool always = false) {
    const auto earlier = index_.find(name);
    const bool was_defined = earlier != index_.end() && result_.quantities[earlier->second].is_defined();
    result_.has_replaced_values |= always || (what_if_ && was_defined);
    if ((what_if_ || always) && is_name(name) && std::ranges::count(result_.changed, name) == 0)
      result_.changed.push_back(name);
  }

  /// An output that becomes an input keeps its formula's unit.
  void forget_definition(Quantity& old, const Quantity& update) {
    if (old.is_output && !update.is_output && old.find(Key::kUnit) == nullptr &&
        old.find(Key::kFormula) != nullptr) {
      if (std::string unit = formula_unit(result_, old.name); !unit.empty())
        old.fields[Key::kUnit] = {std::move(unit), old.place};
    }
    old.forget_definition(update.is_output);
    dating_.forget(old.name);
    old.place = update.place;
  }

  /// The rules by which a later table changes an earlier one, in the order in which they apply.
  void lay_quantity(Quantity update, const Document* document) {
    const auto [entry, is_new] = index_.try_emplace(update.name, result_.quantities.size());
    if (is_new) result_.quantities.push_back({update.name, update.place, update.is_output});
    Quantity& quantity = result_.quantities[entry->second];
    const bool was_defined = quantity.is_defined();
    const Written* written = update.is_output ? nullptr : update.find(Key::kValue);
    const Value* value = written != nullptr ? &parsed(update, *written) : nullptr;

    replace_definition(quantity, update);
    if (update.is_output || (value != nullptr && value->is_constant())) result_.drop_correlations_of(update.name);
    if (update.find(Key::kLow) != nullptr) note_change(update.name);
    lay_fields(quantity, update, what_if_);
    if (value == nullptr) return;
    if (!was_defined) adopt_written_unit(quantity, *value);
    quantity.data = std::move(update.data);
    blaming(quantity.find(Key::kValue)->place, quantity.subject(), [&] { read_data(quantity, *value, document); });
  }

  void replace_definition(Quantity& quantity, const Quantity& update) {
    const bool changes_kind = update.is_output != quantity.is_output;
    if (!update.is_defined() && !changes_kind) return;
    quantity.fields.erase(Key::kFollowsFrom);
    note_change(update.name);
    // A first value keeps the notes that were written for it in advance.
    if (quantity.is_defined() || changes_kind) forget_definition(quantity, update);
  }

  void read_data(Quantity& quantity, const Value& value, const Document* document) {
    for (const DataReference& reference : value.data_references()) {
      if (quantity.data.contains(reference.key())) continue;
      const Document table = budget_.resolver.table(reference.file, document);
      result_.files_read.push_back(table.path);
      const Unit unit = value.written_unit() ? Unit::parse_as(*value.written_unit(), declared_unit(quantity))
                                             : declared_unit(quantity);
      quantity.data[reference.key()] =
          std::make_shared<std::vector<double>>(read_column(table, reference.column, unit, result_.warnings));
    }
  }

  void set(const Assignment& assignment) {
    const std::string& name = assignment.name.text;
    const Place& place = assignment.name.place;
    const std::vector<std::string> targets = names_meant(result_, name);
    if (targets.empty()) {
      std::vector<std::string> names = result_.names();
      for (const Quantity& quantity : result_.quantities) {
        if (has_parts_) names.push_back(quantity.name.substr(quantity.name.rfind('.') + 1));
      }
      throw InputError("there is no input or output " + quoted_text(name), suggestion(name, names), place);
    }
    for (const std::string& target : targets)
      lay_quantity({target, assignment.value.place, false, {{Key::kValue, assignment.value}}, assignment.data},
                   nullptr);
    result_.assigned[name] = place;
  }

  Budget& budget_;
  std::size_t depth_;  // of this part, within others
  bool has_parts_ = false;
  Scenario result_;
  std::map<std::string, std::size_t> index_;  // into the quantities
  std::set<std::string> laid_;
  bool what_if_ = false;
  Dating dating_;
};

}  // namespace

Scenario resolve(const Document& document, const Changes& changes, const Resolver& resolver) {
  Budget budget{resolver};
  return LayerStack(budget).flatten(document, changes);
}

LaidScenario::LaidScenario(const Document& document, const Changes& changes, const Resolver& resolver) {
  const auto own_resolver = std::make_shared<const Resolver>(resolver);
  const auto budget = std::make_shared<Budget>(Budget{*own_resolver});
  LayerStack stack(*budget);
  stack.lay(document, changes);
  stack.parse_ahead();
  finish_ = [own_resolver, budget, stack = std::move(stack), changes](std::span<const Assignment> more) {
    return LayerStack(stack).finish(changes, more);
  };
}

Scenario side_by_side(const Scenario& a, const Scenario& b, const std::vector<Assignment>& set,
                      const Resolver& resolver) {
  Budget budget{resolver};
  return LayerStack(budget).join(a, b, set);
}

}  // namespace giveortake

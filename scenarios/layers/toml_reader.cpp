#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/read_double.hpp"
#include "base/text.hpp"
#include "scenarios/layers/toml.hpp"
#include "scenarios/layers/toml_parser.hpp"

namespace giveortake {
namespace {

using Key = Quantity::Key;
using Type = KeySpelling::Type;

struct Entry {
  std::string key;
  const toml::node& node;
};

class Reader {
 public:
  explicit Reader(Place file) : file_(std::move(file)) { scenario_.origin = file_.origin; }

  Scenario read(const toml::table& root) {
    const std::vector<std::string> known{"title",  "developer", "aliases", "extends",      "parts",    "shared",
                                         "inputs", "outputs",   "scopes",  "correlations", "groups",   "given",
                                         "run",    "year",      "called",  "claims",       "hardware", "location"};
    for (const Entry& entry : entries({"the file", root}, known)) {
      if (entry.key == "title") scenario_.title = written(entry, Type::kText).text;
      if (entry.key == "called") scenario_.called = written(entry, Type::kText).text;
      if (entry.key == "developer") scenario_.developer = written(entry, Type::kText).text;
      if (entry.key == "hardware") scenario_.hardware = written(entry, Type::kText).text;
      if (entry.key == "location") scenario_.location = written(entry, Type::kText).text;
      if (entry.key == "year") scenario_.year = year(entry);
      if (entry.key == "aliases") scenario_.aliases = names(entry);
      if (entry.key == "extends") scenario_.extends = texts(entry);
      if (entry.key == "inputs" || entry.key == "outputs") read_quantities(entry);
      if (entry.key == "parts") read_parts(entry);
      if (entry.key == "shared") scenario_.shared = texts(entry);
      if (entry.key == "scopes") read_scopes(entry);
      if (entry.key == "correlations") read_correlations(entry);
      if (entry.key == "groups") read_groups(entry);
      if (entry.key == "given") read_given(entry);
      if (entry.key == "claims") read_claims(entry);
      if (entry.key == "run") read_run(entry);
    }
    return std::move(scenario_);
  }

 private:
  [[nodiscard]] Place place(const toml::node& node) const { return place_of(node.source(), file_); }

  [[noreturn]] void refuse(const Entry& entry, const std::string& wanted, const std::string& example) const {
    throw InputError(fmt::format("{} must be {}", quoted_text(entry.key), wanted), "write, for example, " + example,
                     place(entry.node));
  }

  /// In the order of the file, which toml++ does not keep. With `known` keys, any other is refused.
  [[nodiscard]] std::vector<Entry> entries(const Entry& parent, const std::vector<std::string>& known = {}) const {
    const toml::table* table = parent.node.as_table();
    if (table == nullptr) refuse(parent, "a table", "[" + parent.key + "] on a line of its own");
    std::vector<std::pair<toml::source_position, const toml::key*>> order;
    for (const auto& [key, node] : *table) order.emplace_back(key.source().begin, &key);
    std::ranges::stable_sort(order, [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<Entry> found;
    for (const auto& [position, key] : order) {
      found.push_back({std::string(key->str()), *table->get(key->str())});
      if (known.empty() || std::ranges::count(known, found.back().key) > 0) continue;
      throw InputError(fmt::format("unknown key {} in {}", quoted_text(found.back().key), parent.key),
                       suggestion(found.back().key, known), place_of(key->source(), file_));
    }
    return found;
  }

  [[nodiscard]] Written written(const Entry& entry, Type type) const {
    const toml::node& node = entry.node;
    if (type == Type::kFlag) {
      if (!node.is_boolean()) refuse(entry, "true or false", entry.key + " = true");
      return Written::flag(**node.as_boolean(), place(node));
    }
    if (node.is_string()) return {**node.as_string(), place(node)};
    if (type == Type::kText) refuse(entry, "text in quotes", entry.key + " = \"...\"");
    if (node.is_integer()) return {std::to_string(**node.as_integer()), place(node)};
    if (node.is_floating_point()) return {fmt::format("{}", **node.as_floating_point()), place(node)};
    if (entry.key != "date" || !node.is_date())
      refuse(entry, "a number, or text in quotes", entry.key + " = \"1.5 to 4\"");
    const toml::date day = **node.as_date();
    return {fmt::format("{:04}-{:02}-{:02}", day.year, day.month, day.day), place(node)};
  }

  [[nodiscard]] int year(const Entry& entry) const {
    const std::optional<int> found = as_year(written(entry, Type::kNumberOrText).text);
    if (!found) refuse(entry, "a year of four digits", "year = 2024");
    return *found;
  }

  /// A list of texts, or one alone.
  [[nodiscard]] std::vector<Written> texts(const Entry& entry) const {
    if (entry.node.is_string()) return {written(entry, Type::kText)};
    if (!entry.node.is_array()) refuse(entry, "a list of names", entry.key + R"( = ["a", "b"])");
    std::vector<Written> all;
    for (const toml::node& node : *entry.node.as_array()) all.push_back(written({entry.key, node}, Type::kText));
    return all;
  }

  [[nodiscard]] std::vector<std::string> names(const Entry& entry) const {
    std::vector<std::string> all;
    for (Written& name : texts(entry)) all.push_back(std::move(name.text));
    return all;
  }

  [[nodiscard]] const toml::array& tables(const Entry& section, const std::string& example) const {
    const toml::array* list = section.node.as_array();
    if (list == nullptr || !(list->empty() || list->is_array_of_tables()))
      refuse(section, "a list of tables", example);
    return *list;
  }

  void require_name(const Entry& entry) const {
    constexpr std::size_t kLongestName = 200;
    if (is_name(entry.key) && entry.key.size() <= kLongestName && !named_constant(entry.key)) return;
    throw InputError(quoted_text(entry.key) + " cannot be a name",
                     "use up to 200 letters, digits and underscores, starting with a letter; pi and inf are taken",
                     place(entry.node));
  }

  void read_quantities(const Entry& section) {
    const bool is_output = section.key == "outputs";
    const std::vector<Entry> all = entries(section);
    const std::size_t limit = is_output ? limits::kFormulas : limits::kInputs;
    if (all.size() > limit) {
      throw InputError(fmt::format("there are {} {}, above the limit of {}", all.size(), section.key, limit),
                       "split the scenario", place(section.node));
    }
    for (const Entry& entry : all) {
      require_name(entry);
      if (!quantity_names_.insert(entry.key).second) {
        throw InputError(quoted_text(entry.key) + " is both an input and an output", "rename one of them",
                         place(entry.node));
      }
      Quantity& quantity = scenario_.quantities.emplace_back(Quantity{entry.key, place(entry.node), is_output});
      if (entry.node.is_table()) {
        read_fields({quantity.subject(), entry.node}, quantity);
      } else {
        quantity.fields[is_output ? Key::kFormula : Key::kValue] = written(entry, Type::kNumberOrText);
      }
      const Written* definition = quantity.find(is_output ? Key::kFormula : Key::kValue);
      if (definition != nullptr && (formula_bytes_ += definition->text.size()) > limits::kFormulaBytes) {
        throw InputError(
            fmt::format("the formulas and values pass the limit of {} MiB", limits::kFormulaBytes >> 20),
            "name the parts that repeat, and read long lists with empirical()", definition->place);
      }
    }
  }

  void read_fields(const Entry& table, Quantity& quantity) const {
    std::vector<std::string> known;
    for (const KeySpelling& spelling : key_spellings()) {
      if (quantity.is_output ? spelling.for_outputs : spelling.for_inputs) known.emplace_back(spelling.name);
    }
    known.emplace_back(quantity.bounds_key());
    if (!quantity.is_output) {
      known.emplace_back("data");
      for (const Entry& entry : entries(table)) {
        if (as_year(entry.key)) known.push_back(entry.key);
      }
    }
    for (const Entry& entry : entries(table, known)) {
      if (entry.key == quantity.bounds_key()) {
        const toml::array* ends = entry.node.as_array();
        if (ends == nullptr || ends->size() != 2) refuse(entry, "two numbers", entry.key + " = [0, inf]");
        quantity.fields[Key::kLow] = written({entry.key, (*ends)[0]}, Type::kNumberOrText);
        quantity.fields[Key::kHigh] = written({entry.key, (*ends)[1]}, Type::kNumberOrText);
      } else if (const std::optional<int> year = as_year(entry.key)) {
        read_dated_form(entry, *year, quantity);
      } else if (entry.key == "data") {
        for (const Entry& column : entries(entry)) quantity.data[column.key] = read_numbers(column);
      } else {
        const auto spellings = key_spellings();
        const KeySpelling& spelling = *std::ranges::find(spellings, entry.key, &KeySpelling::name);
        quantity.fields[spelling.key] = written(entry, spelling.type);
      }
    }
    check_basis(quantity);
  }

  static void check_basis(const Quantity& quantity) {
    const std::vector<std::string> bases{"reported", "implied", "estimated", "assumed"};
    const Written* basis = quantity.find(Key::kBasis);
    if (basis != nullptr && std::ranges::count(bases, basis->text) == 0) {
      throw InputError(fmt::format("{}: {} is not a basis", quantity.subject(), quoted_text(basis->text)),
                       suggestion(basis->text, bases), basis->place);
    }
    if ((quantity.text(Key::kBasis) == "estimated") == quantity.text(Key::kEstimatedBy).empty()) {
      throw InputError(quantity.subject() + ": an outside estimate needs both its mark and its author",
                       R"(write basis = "estimated" and estimated_by = "..." together)",
                       basis != nullptr ? basis->place : quantity.place);
    }
  }

  void read_dated_form(const Entry& entry, int year, Quantity& quantity) const {
    const Entry table{quantity.subject() + " for " + entry.key, entry.node};
    Quantity form{quantity.name};
    if (!entries(table, {"value", "basis", "estimated_by", "source", "date", "about"}).empty())
      read_fields(table, form);
    if (form.find(Key::kValue) == nullptr) refuse(entry, "given a value", "value = \"1.5 to 4\"");
    form.fields.try_emplace(Key::kDate, Written{entry.key, place(entry.node)});
    quantity.dated[year] = std::move(form.fields);
  }

  [[nodiscard]] std::shared_ptr<const std::vector<double>> read_numbers(const Entry& entry) const {
    const std::string text = written(entry, Type::kText).text;
    auto numbers = std::make_shared<std::vector<double>>();
    for (std::string_view rest = trimmed(text); !rest.empty(); rest = trimmed(rest)) {
      const auto [end, error] = read_double(rest.data(), rest.data() + rest.size(), numbers->emplace_back());
      rest.remove_prefix(end - rest.data());
      if (error != std::errc() || !trimmed(rest.substr(0, 1)).empty())
        refuse(entry, "numbers with spaces between", "\"1.5 2 4\"");
    }
    return numbers;
  }

  void read_parts(const Entry& section) {
    for (const Entry& entry : entries(section)) {
      require_name(entry);
      if (entry.key == "shared")
        throw InputError("'shared' has fallen under [parts]", "move it above the first [section]",
                         place(entry.node));
      if (entry.key.find('.') != std::string::npos)
        refuse(entry, "a name without a dot", R"(large = "large.toml")");
      scenario_.parts.emplace_back(entry.key, written(entry, Type::kText));
    }
  }

  void read_scopes(const Entry& section) {
    for (const Entry& entry : entries(section)) {
      Scope& scope = scenario_.scopes.emplace_back(Scope{entry.key});
      const std::map<std::string, std::string*> texts{{"title", &scope.title},
                                                      {"leaves_out", &scope.leaves_out},
                                                      {"also_leaves_out", &scope.also_leaves_out},
                                                      {"note", &scope.note},
                                                      {"called", &scope.called}};
      for (const Entry& field : entries({"scopes." + entry.key, entry.node},
                                        {"title", "leaves_out", "also_leaves_out", "note", "called"}))
        *texts.at(field.key) = written(field, Type::kText).text;
    }
  }

  void read_correlations(const Entry& section) {
    const std::string example = R"([[correlations]], then between = ["a", "b"] and rank = 0.3)";
    std::set<std::array<std::string, 2>> pairs;
    for (const toml::node& node : tables(section, example)) {
      std::vector<std::string> between;
      std::optional<Written> rank;
      for (const Entry& field : entries({section.key, node}, {"between", "rank"})) {
        if (field.key == "between") between = names(field);
        if (field.key == "rank") rank = written(field, Type::kNumberOrText);
      }
      if (between.size() != 2 || between[0] == between[1] || !rank)
        refuse({section.key, node}, "two different inputs and a rank each", example);
      std::ranges::sort(between);
      const std::string subject =
          fmt::format("the correlation of {} and {}", quoted_text(between[0]), quoted_text(between[1]));
      const double value = blaming(rank->place, subject, [&] { return parse_number(rank->text); });
      if (std::abs(value) > 1)
        throw InputError(fmt::format("{} has a rank of {}", subject, value), "a rank correlation runs from -1 to 1",
                         rank->place);
      if (!pairs.insert({between[0], between[1]}).second)
        throw InputError(subject + " is given twice", "keep one", place(node));
      scenario_.correlations.push_back({{between[0], between[1]}, value, place(node)});
    }
  }

  void read_groups(const Entry& section) {
    for (const Entry& entry : entries(section)) {
      require_name(entry);
      scenario_.groups.push_back({entry.key, names(entry), place(entry.node)});
      if (scenario_.groups.back().members.empty())
        refuse(entry, "a list of at least one input", entry.key + R"( = ["a", "b"])");
    }
  }

  void read_given(const Entry& section) {
    const std::string example = R"([[given]], then that = "price < 2")";
    for (const toml::node& node : tables(section, example)) {
      Statement& statement = scenario_.given.emplace_back();
      for (const Entry& field : entries({"[[given]]", node}, {"that", "source"})) {
        if (field.key == "that") statement.that = written(field, Type::kText);
        if (field.key == "source") statement.source = written(field, Type::kText).text;
      }
      if (statement.that.text.empty()) refuse({section.key, node}, "tables that each have a statement", example);
    }
  }

  void read_claims(const Entry& section) {
    const std::string example = R"([[claims]], then figure = "$1.6B", by = "..." and covers = "...")";
    std::vector<std::string> known{"figure"};
    for (const auto& [key, member] : kCirculatingTexts) known.emplace_back(key);
    for (const toml::node& node : tables(section, example)) {
      CirculatingFigure& claim = scenario_.claims.emplace_back();
      for (const Entry& field : entries({"[[claims]]", node}, known)) {
        if (field.key == "figure") claim.figure = written(field, Type::kNumberOrText);
        for (const auto& [key, member] : kCirculatingTexts) {
          if (field.key == key) claim.*member = written(field, Type::kNumberOrText).text;
        }
      }
      if (claim.figure.text.empty()) refuse({section.key, node}, "tables that each have a figure", example);
    }
  }

  void read_run(const Entry& section) {
    for (const Entry& entry : entries({"[run]", section.node})) {
      scenario_.run[replaced(entry.key, "-", "_")] = entry.node.is_array()
                                                         ? Written{listed(names(entry), ", "), place(entry.node)}
                                                         : written(entry, Type::kNumberOrText);
    }
  }

  Place file_;
  Scenario scenario_;
  std::set<std::string> quantity_names_;
  std::size_t formula_bytes_ = 0;
};

}  // namespace

Scenario read_toml(std::string_view text, const std::string& origin) {
  const Place file{.origin = origin, .source = std::make_shared<std::string>(text)};
  return Reader(file).read(parse_toml(text, file));
}

}  // namespace giveortake

#pragma once

#include <array>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/input_error.hpp"
#include "scenarios/language/written.hpp"

namespace giveortake {

/// An input or an output: a later layer can turn one into the other.
struct Quantity {
  /// The keys of its table. `bounds`, or an output's `bounds_if_set`, is held as two.
  enum class Key {
    kValue,
    kFormula,
    kFollowsFrom,
    kFittedWith,
    kUnit,
    kLow,
    kHigh,
    kPublished,
    kOptional,
    kFallback,
    kExample,
    kSharedAs,
    kBetweenRows,
    kBetweenRowsWhy,
    kReport,
    kBasis,
    kEstimatedBy,
    kSource,
    kDate,
    kLabel,
    kAbout,
    kQuestion,
    kScope,
    kHeadline,
    kHeadlineBy,
    kHeadlineWarning,
    kCounterpart,
    kCalled,
    kSays,
    kWider,
    kCues,
    kOnlyIfNamed,
    kUndisputed
  };

  std::string name;
  Place place;
  bool is_output = false;
  std::map<Key, Written> fields;
  DataColumns data;
  std::map<int, std::map<Key, Written>> dated;  // by year; one is chosen as its layer is laid

  [[nodiscard]] const Written* find(Key key) const;
  /// Empty if the key was not given.
  [[nodiscard]] std::string text(Key key) const;
  [[nodiscard]] bool flag(Key key, bool by_default = false) const;
  /// Whether it has a value or a formula.
  [[nodiscard]] bool is_defined() const;
  /// Whether the key stands or falls with a value or a formula.
  static bool is_of_definition(Key key);
  /// Drops those keys and, if it changes kind, any that belong only to the old one.
  void forget_definition(bool becomes_output);
  /// The name under which an input is drawn: inputs with the same one take the same percentile.
  [[nodiscard]] const std::string& drawn_as() const;
  [[nodiscard]] const char* bounds_key() const { return is_output ? "bounds_if_set" : "bounds"; }
  /// "input 'price'".
  [[nodiscard]] std::string subject() const;
};

/// How a key is spelled in TOML, and what it takes.
struct KeySpelling {
  enum class Type { kText, kNumberOrText, kFlag };
  std::string_view name;
  Quantity::Key key;
  Type type;
  bool for_inputs;
  bool for_outputs;
};
/// In the order in which they are printed.
std::span<const KeySpelling> key_spellings();

struct Scope {
  std::string name;
  std::string title;
  std::string leaves_out;
  std::string note;
  std::string also_leaves_out;  // joins `leaves_out` as its layer is laid
  std::string called;           // in a sentence; {} stands for the run, and {NAME} for another scope
};

/// A figure in circulation, under [[claims]].
struct CirculatingFigure {
  Written figure;
  std::string by;
  std::string covers;
  std::string output;  // empty if it is for something that no output counts
  std::string source;
  std::string date;
  std::string note;  // a sentence to print with it
};

/// How each is spelled in TOML, beside `figure`.
inline constexpr std::pair<const char*, std::string CirculatingFigure::*> kCirculatingTexts[] = {
    {"by", &CirculatingFigure::by},         {"covers", &CirculatingFigure::covers},
    {"output", &CirculatingFigure::output}, {"source", &CirculatingFigure::source},
    {"date", &CirculatingFigure::date},     {"note", &CirculatingFigure::note}};

struct Correlation {
  std::array<std::string, 2> between;  // in alphabetical order
  double rank = 0;
  Place place;
};

struct Group {
  std::string name;
  std::vector<std::string> members;
  Place place;
};

/// Something that is known, under [[given]].
struct Statement {
  Written that;
  std::string source;

  /// "the statement 'price < 2'".
  [[nodiscard]] std::string subject() const;
};

/// What one file says or, once layers are laid on each other, what all of them say. Names are not yet checked.
struct Scenario {
  std::string origin;
  std::string title;
  std::string called;  // in a sentence, if not by its title
  std::string developer;
  std::string hardware;  // these two are for a statement, and change no figure
  std::string location;
  std::optional<int> year;  // of the values by year in what it extends
  std::vector<std::string> aliases;
  std::vector<Written> extends;
  std::vector<std::pair<std::string, Written>> parts;
  std::vector<Written> shared;
  std::vector<Quantity> quantities;
  std::vector<Scope> scopes;
  std::vector<Correlation> correlations;
  std::vector<Group> groups;
  std::vector<Statement> given;
  std::vector<CirculatingFigure> claims;
  std::map<std::string, Written> run;  // defaults for options, whose declarations check them

  // A change is no what-if to one of the catalogue's blanks, such as `training`, nor if it only adds.
  bool is_blank = false;
  bool has_replaced_values = false;

  std::vector<std::string> changed;       // by --with and --set
  std::map<std::string, Place> assigned;  // by --set, which has to affect an output
  std::vector<std::string> files_read;    // so that no result is written over one
  std::vector<std::string> warnings;

  [[nodiscard]] const Quantity* find(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;
  /// Reports each quantity for which `is_wanted` holds, if it has a value or a formula.
  void report(const std::function<bool(const Quantity&)>& is_wanted);
  /// Only uncertain inputs can be correlated.
  void drop_correlations_of(const std::string& name);
};

namespace limits {
inline constexpr std::size_t kScenarioBytes = std::size_t{32} << 20;
inline constexpr std::size_t kEntries = 300'000;                    // keys and list items in one file
inline constexpr std::size_t kFormulaBytes = std::size_t{8} << 20;  // with values, in one file
inline constexpr std::size_t kScopes = 1024;
inline constexpr std::size_t kGroups = 1024;
inline constexpr std::size_t kStatements = 256;
inline constexpr std::size_t kInputs = 10'000;
inline constexpr std::size_t kFormulas = 4096;
inline constexpr std::size_t kReportedOutputs = 512;
inline constexpr std::size_t kLayers = 256;
inline constexpr std::size_t kLayersWithParts = 2048;
inline constexpr std::size_t kPartsDeep = 8;
inline constexpr std::size_t kCorrelatedInputs = 256;  // in one block
}  // namespace limits

}  // namespace giveortake

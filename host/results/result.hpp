// What `run` found.
#pragma once

#include "host/results/comparison.hpp"
#include "host/results/provenance.hpp"
#include "host/results/sample_columns.hpp"
#include "scenarios/tables/draws.hpp"

namespace giveortake {

struct InputResult {
  std::optional<std::string> value;
  std::string unit;
  std::string basis;
  std::string source;
  std::string date;
  std::string label;
  std::string about;
  std::string question;
  std::string shared_as;
  bool used = false;
  bool uncertain = false;
  double published = kNaN;
  double median = kNaN;
  Ends interval;
  bool value_needs_unit = false;

  /// As it was written, with its unit.
  [[nodiscard]] std::string stated_value() const {
    return value.value_or("") + (value_needs_unit ? " " + unit : "");
  }

  static void declare(auto& add) {
    using enum Measure;
    using Self = InputResult;
    add(&Self::value, "value", kNote, "each input's value, as written");
    add(&Self::unit, "unit", kLabel);
    add(&Self::basis, "basis");
    add(&Self::source, "source");
    add(&Self::date, "date");
    add(&Self::label, "label");
    add(&Self::about, "about");
    add(&Self::question, "question");
    add(&Self::shared_as, "shared_as");
    add(&Self::used, "used");
    add(&Self::uncertain, "uncertain");
    add(&Self::published, "published", kAmount);
    add(&Self::median, "median", kAmount);
    add(&Self::interval, "interval", kAmount);
    add(&Self::value_needs_unit, "value_needs_unit").unprinted();
  }
};

struct ScopeResult {
  std::string title;
  std::string leaves_out;
  std::string note;

  static void declare(auto& add) {
    add(&ScopeResult::title, "title");
    add(&ScopeResult::leaves_out, "leaves_out");
    add(&ScopeResult::note, "note");
  }
};

struct Convergence {
  double target = kNaN;
  double achieved = kNaN;
  bool reached = false;
  std::uint64_t cap = 0;

  static void declare(auto& add) {
    add(&Convergence::target, "target");
    add(&Convergence::achieved, "achieved");
    add(&Convergence::reached, "reached");
    add(&Convergence::cap, "cap");
  }
};

struct Result : Provenance {
  std::uint64_t replicates = 1;
  double interval = kNaN;
  std::vector<std::string> analyses;
  std::uint64_t sensitivity_samples = 0;
  bool indices_requested = false;
  std::string scale;
  std::optional<Convergence> tolerance;
  Named<ScopeResult> scopes;
  Named<InputResult> inputs;
  ByPair<double> correlations;
  std::vector<std::string> groups;
  std::vector<std::string> drawn;
  std::string draws_origin;
  Named<OutputResult> outputs;
  std::string sentence;
  std::optional<Comparison> comparison;

  // Too long to be fields. A file has a group for each.
  SampleColumns kept;
  std::shared_ptr<const Draws> draws;

  /// A scope with no table has its name for a title.
  [[nodiscard]] ScopeResult scope_of(const OutputResult& output) const;
  /// Scopes with a headline come first, so that a figure is met on its own terms before any wider one.
  [[nodiscard]] std::vector<std::string> scopes_in_order() const;
  /// The one to speak of: the first with a headline, else the first that varies.
  [[nodiscard]] std::string leading_output() const;
  /// What can have an index, uncertain inputs first, each as "input", "block" or "group".
  [[nodiscard]] Named<std::string> factors() const;

  static void declare(auto& add) {
    using enum Measure;
    Provenance::declare(add);
    add(&Result::replicates, "replicates", kNote, "independent scrambles of the Sobol points");
    add(&Result::interval, "interval", kNote, "probability within each interval").named("interval_level");
    add(&Result::analyses, "analyses", kNote, "kinds of sensitivity index").along("analysis");
    add(&Result::sensitivity_samples, "sensitivity_samples", kNote, "base samples for the indices");
    add(&Result::indices_requested, "indices_requested", kNote, "whether indices were asked for by name");
    add(&Result::scale, "scale", kNote, "scale that was asked for the indices");
    add(&Result::tolerance, "tolerance");
    add(&Result::scopes, "scopes").along("scope_name");
    add(&Result::inputs, "inputs").named("assumption").along("assumption");
    add(&Result::correlations, "correlations", kNumber, "rank correlation").along("correlated_pair");
    add(&Result::groups, "groups", kNote, "groups of inputs").along("group").unprinted();
    add(&Result::factors, "factors", kLabel, "input, block (a+b) or group").named("input_kind").along("input");
    add(&Result::drawn, "drawn", kNote, "inputs that came from the user's draws").along("drawn_input");
    add(&Result::draws_origin, "draws_origin", kNote, "where those came from").unprinted();
    add(&Result::outputs, "outputs").unnamed().along("output");
    add(&Result::sentence, "sentence", kNote, "the text fit to print");
    add(&Result::comparison, "comparison").unverified();
  }
};

}  // namespace giveortake

#pragma once

#include <map>
#include <optional>
#include <span>

#include "kernels/graph.hpp"
#include "scenarios/model/scenario.hpp"

namespace giveortake {

/// A scenario's formulas as one graph, with names resolved and units checked and converted. The graph's inputs are
/// numbered as the scenario's inputs are ordered.
class Formulas {
 public:
  struct Compiled {
    NodeId node = 0;
    Unit unit;
    bool fits_any_unit = false;   // a bare 0
    std::optional<double> fixed;  // its value if no uncertain input reaches it; an exponent of a unit needs this
  };

  explicit Formulas(const Scenario& scenario);

  /// Compiles the quantity, and those it uses, if that has not been done. Throws InputError.
  const Compiled& compile(const std::string& name);

  /// A formula that is no quantity's, in a unit fit to show. Every quantity must have been compiled.
  Compiled compile_apart(const Expression& formula, const std::string& owner);
  /// Whether `a` and `b`, in one unit, stand in that relation.
  NodeId compare(Op op, const std::string& sign, Compiled a, Compiled b);

  Graph graph;
  /// For each node, the output whose formula first made it, and the operation as it was written there.
  struct Origin {
    std::string output;
    std::string operation;
  };
  std::vector<Origin> origins;

 private:
  struct Entry {
    const Quantity* quantity;
    std::optional<Compiled> compiled;
    std::size_t input_number = 0;
    bool open = false;
  };

  Entry* next_needed(Entry& entry, std::size_t& cursor);
  /// Null for a term that is no quantity. Throws InputError for an unknown name.
  Entry* entry_named(const Expression& formula, const Term& term);
  Compiled compile_terms(const Expression& formula, const std::string& owner);
  [[nodiscard]] bool is_unit(std::string_view currency) const;
  Compiled compile_input(const Entry& entry);
  Compiled compile_output(const Entry& entry);
  Compiled compile_term(const Term& term, std::span<const Compiled> done);
  Compiled compile_operation(const Term& term, std::vector<Compiled> operands);
  Unit unify(const Term& term, Compiled& a, Compiled& b);
  void convert(Compiled& value, const Unit& unit);

  const Scenario& scenario_;
  std::map<std::string, Entry> entries_;
  bool uses_dollars_ = false;  // a unit mentions USD; otherwise "$2" is just 2
};

/// The unit that its table gives, or a pure number.
Unit declared_unit(const Quantity& quantity);

/// The unit of an output that declares none.
std::string formula_unit(const Scenario& scenario, const std::string& name);

}  // namespace giveortake

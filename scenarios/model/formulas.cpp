#include "scenarios/model/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "distributions/families.hpp"

namespace giveortake {
namespace {

using Key = Quantity::Key;
using Kind = Term::Kind;

constexpr NodeId kMostNodes = 200'000;

[[noreturn]] void refuse_call(const std::string& name) {
  if (find_family(name) != nullptr) {
    throw InputError(name + "() is a distribution, which a formula cannot hold",
                     "give it a name under [inputs], and use that name");
  }
  throw InputError("there is no function " + quoted_text(name),
                   name == "ln" ? "log is the natural logarithm" : suggestion(name, function_names()));
}

}  // namespace

Unit declared_unit(const Quantity& quantity) {
  const Written* unit = quantity.find(Key::kUnit);
  if (unit == nullptr) return {};
  return blaming(unit->place, quantity.subject(), [&] { return unit->unit(); });
}

std::string formula_unit(const Scenario& scenario, const std::string& name) {
  return Formulas(scenario).compile(name).unit.str();
}

Formulas::Formulas(const Scenario& scenario) : scenario_(scenario) {
  std::size_t inputs = 0;
  for (const Quantity& quantity : scenario.quantities) {
    entries_[quantity.name] = {.quantity = &quantity, .input_number = quantity.is_output ? 0 : inputs++};
    uses_dollars_ = uses_dollars_ || declared_unit(quantity).str().find("USD") != std::string::npos;
  }
}

/// With a stack of its own, since outputs may form a chain thousands long.
const Formulas::Compiled& Formulas::compile(const std::string& name) {
  Entry& wanted = entries_.at(name);
  std::vector<std::pair<Entry*, std::size_t>> path;
  if (!wanted.compiled) path.emplace_back(&wanted, 0);
  while (!path.empty()) {
    Entry& entry = *path.back().first;
    const Quantity& quantity = *entry.quantity;
    const Written* definition = quantity.find(quantity.is_output ? Key::kFormula : Key::kValue);
    blaming(definition != nullptr ? definition->place : quantity.place, quantity.subject(), [&] {
      entry.open = true;
      Entry* needed = quantity.is_output ? next_needed(entry, path.back().second) : nullptr;
      if (needed == nullptr) {
        entry.compiled = quantity.is_output ? compile_output(entry) : compile_input(entry);
        path.pop_back();
        return;
      }
      if (needed->open) {
        std::string loop;
        for (const auto& step : path) {
          if (step.first == needed || !loop.empty()) loop += step.first->quantity->name + " -> ";
        }
        throw InputError("it depends on itself: " + loop + needed->quantity->name, "make one of these an input");
      }
      path.emplace_back(needed, 0);
    });
  }
  return *wanted.compiled;
}

Formulas::Entry* Formulas::next_needed(Entry& entry, std::size_t& cursor) {
  if (entry.quantity->find(Key::kFormula) == nullptr)
    throw InputError("it has no formula", "add formula = \"...\"");
  const Expression& formula = entry.quantity->find(Key::kFormula)->formula();
  for (; cursor < formula.terms.size(); ++cursor) {
    if (Entry* named = entry_named(formula, formula[cursor]); named != nullptr && !named->compiled) return named;
  }
  return nullptr;
}

Formulas::Entry* Formulas::entry_named(const Expression& formula, const Term& term) {
  if (term.kind == Kind::kCall) formula.at(term, [&] { refuse_call(term.text); });
  if (term.kind != Kind::kName || named_constant(term.text)) return nullptr;
  const auto found = entries_.find(term.text);
  if (found != entries_.end()) return &found->second;
  throw InputError("there is no input or output " + quoted_text(term.text),
                   suggestion(term.text, scenario_.names()))
      .pointing_at(formula.source, term.span);
}

Formulas::Compiled Formulas::compile_apart(const Expression& formula, const std::string& owner) {
  for (const Term& term : formula.terms) entry_named(formula, term);
  Compiled result = compile_terms(formula, owner);
  if (formula.terms.size() > 1) convert(result, result.unit.tidied());
  return result;
}

NodeId Formulas::compare(Op op, const std::string& sign, Compiled a, Compiled b) {
  unify({Kind::kOperation, sign}, a, b);
  return graph.apply(op, a.node, b.node);
}

Formulas::Compiled Formulas::compile_input(const Entry& entry) {
  const Quantity& quantity = *entry.quantity;
  Compiled input{graph.leaf(Op::kInput, entry.input_number), declared_unit(quantity)};
  origins.resize(graph.size(), {quantity.name, ""});
  if (quantity.find(Key::kValue) == nullptr) return input;
  const Value& value = quantity.find(Key::kValue)->value();
  if (is_unit(value.currency()) && quantity.find(Key::kUnit) == nullptr) input.unit = Unit::parse(value.currency());
  if (value.is_constant()) input.fixed = value.constant(input.unit);
  return input;
}

Formulas::Compiled Formulas::compile_terms(const Expression& formula, const std::string& owner) {
  std::vector<Compiled> done;
  for (const Term& term : formula.terms) {
    done.push_back(formula.at(term, [&] { return compile_term(term, done); }));
    origins.resize(graph.size(), {owner, term.text});
    if (graph.size() > kMostNodes)
      throw InputError(fmt::format("the formulas have more than {} operations", kMostNodes), "split the scenario");
  }
  return done.back();
}

Formulas::Compiled Formulas::compile_output(const Entry& entry) {
  const Quantity& quantity = *entry.quantity;
  Compiled result = compile_terms(quantity.find(Key::kFormula)->formula(), quantity.name);
  const bool is_declared = quantity.find(Key::kUnit) != nullptr;
  const Unit unit = is_declared ? declared_unit(quantity) : result.unit.tidied();
  Unit::parse(unit.str());  // as it will be when it is shown, which is too late to refuse it
  if (!result.fits_any_unit && !result.unit.converts_to(unit)) {
    throw InputError(
        fmt::format("its formula is {}, which cannot be converted to its unit, {}",
                    result.unit.tidied().described(), quoted_text(quantity.text(Key::kUnit))),
        "check the formula, and that each input in it has its unit; a constant with a unit is written 8766 [h]");
  }
  convert(result, unit);
  result.fits_any_unit = result.fits_any_unit && !is_declared;
  origins.resize(graph.size(), {quantity.name, "the change of unit"});
  return result;
}

Formulas::Compiled Formulas::compile_term(const Term& term, std::span<const Compiled> done) {
  if (term.kind == Kind::kOperation) {
    std::vector<Compiled> operands;
    for (const std::size_t argument : term.arguments) operands.push_back(done[argument]);
    return compile_operation(term, std::move(operands));
  }
  const std::optional<double> value = term.kind == Kind::kNumber ? term.literal.value : named_constant(term.text);
  if (!value) return *entries_.at(term.text).compiled;
  const std::string_view currency = term.literal.currency;
  Unit unit = Unit::parse(term.unit.value_or(""));
  if (is_unit(currency) && !unit.has_factor(currency)) unit = Unit::parse(currency) * unit;
  return {graph.constant(*value), unit, *value == 0 && !term.unit && !is_unit(currency), value};
}

/// A scenario that never mentions USD may use $ as an ornament.
bool Formulas::is_unit(std::string_view currency) const {
  return currency == "USD" ? uses_dollars_ : !currency.empty();
}

/// Whole factors are exact and their reciprocals are not, so 48 h becomes days by dividing by 24.
void Formulas::convert(Compiled& value, const Unit& unit) {
  const long double factor = value.fits_any_unit ? 1 : value.unit.in(unit);
  if (!std::isnormal(static_cast<double>(factor)))
    throw InputError("its units are too far apart to convert", "use smaller powers of units");
  const Op op = factor >= 1 ? Op::kMultiply : Op::kDivide;
  const auto amount = static_cast<double>(factor >= 1 ? factor : unit.in(value.unit));
  value.node = graph.apply(op, value.node, graph.constant(amount));
  if (value.fixed) value.fixed = apply(op, *value.fixed, amount);
  value.unit = unit;
}

Unit Formulas::unify(const Term& term, Compiled& a, Compiled& b) {
  if (a.fits_any_unit) return b.unit;
  if (b.fits_any_unit) return a.unit;
  if (!a.unit.converts_to(b.unit)) {
    throw InputError(fmt::format("'{}' needs matching units, but one side is {} and the other is {}", term.text,
                                 a.unit.tidied().described(), b.unit.tidied().described()),
                     "check the inputs' units; a constant with a unit is written 8766 [h]");
  }
  Unit common = a.unit.in(b.unit) <= 1 ? a.unit : b.unit;  // the smaller, to which the factor is more often whole
  if (common.is_dimensionless() && a.unit.str() != b.unit.str()) common = Unit();
  convert(a, common);
  convert(b, common);
  return common;
}

Formulas::Compiled Formulas::compile_operation(const Term& term, std::vector<Compiled> operands) {
  const auto make_pure = [&](Compiled& operand, const char* role) {
    if (!operand.unit.is_dimensionless()) {
      throw InputError(fmt::format("'{}' needs a pure number{}, but is given one {}", term.text, role,
                                   operand.unit.tidied().described()),
                       fmt::format("divide it by its unit first, as in x / 1 [{}]", operand.unit.tidied().str()));
    }
    convert(operand, Unit());
  };
  Compiled& first = operands.front();
  Compiled& last = operands.back();
  Compiled result;
  switch (term.op) {
    case Op::kNegate:
    case Op::kAbs:
      result = first;
      break;
    case Op::kMultiply:
    case Op::kDivide:
      result.unit = term.op == Op::kMultiply ? first.unit * last.unit : first.unit / last.unit;
      break;
    case Op::kSqrt:
      result.unit = first.unit.power(0.5);
      break;
    case Op::kPower:
      make_pure(last, " as its exponent");
      if (first.unit.is_dimensionless() || !last.fixed || !std::isfinite(*last.fixed))
        make_pure(first, " where the exponent is uncertain");
      result.unit = first.unit.power(last.fixed.value_or(1));
      break;
    case Op::kAdd:
    case Op::kSubtract:
    case Op::kMin:
    case Op::kMax:
    case Op::kIf: {
      Compiled& other = operands[operands.size() - 2];
      result.unit = unify(term, other, last);
      result.fits_any_unit = other.fits_any_unit && last.fits_any_unit;
      break;
    }
    case Op::kLess:
    case Op::kLessEqual:
    case Op::kEqual:
    case Op::kNotEqual:
      unify(term, first, last);
      break;
    default:
      make_pure(first, "");
  }
  const bool is_fixed =
      std::ranges::all_of(operands, [](const Compiled& operand) { return operand.fixed.has_value(); });
  operands.resize(3, Compiled{.fixed = 0});
  result.node = graph.apply(term.op, operands[0].node, operands[1].node, operands[2].node);
  result.fixed = is_fixed
                     ? std::optional(apply(term.op, *operands[0].fixed, *operands[1].fixed, *operands[2].fixed))
                     : std::nullopt;
  return result;
}

}  // namespace giveortake

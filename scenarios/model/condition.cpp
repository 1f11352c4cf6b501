#include "scenarios/model/condition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "distributions/shapes.hpp"
#include "scenarios/language/relation.hpp"
#include "scenarios/model/model.hpp"

namespace giveortake {
namespace {

using Kind = Condition::Kind;
using Compiled = Formulas::Compiled;

/// "9,000" is more likely good to a few per cent than to the nearest thousand.
constexpr double kWidestRounding = 0.05;

constexpr const char* kForms = "write, for example, 'price < 2', 'cost = 5.6M' or 'days = 50 to 70'";

class Compiler {
 public:
  Compiler(Formulas& formulas, Model& model, const Statement& statement)
      : formulas_(formulas),
        graph_(formulas.graph),
        model_(model),
        relation_(statement.that.text,
                  [&](const std::string& name) { return model.scenario.find(name) != nullptr; }),
        made_{.declared = statement, .signs = relation_.signs} {}

  Condition run() {
    const bool is_stated = std::ranges::count(relation_.signs, "=") > 0;
    if (is_stated && relation_.sides.size() > 2)
      throw InputError("'=' cannot be one of several signs", "give each as a statement of its own");
    if (is_stated && !relation_.sides[0].formula) std::ranges::reverse(relation_.sides);
    std::vector<std::optional<Compiled>> sides;
    for (const Relation::Side& side : relation_.sides) {
      sides.push_back(side.formula ? std::optional(formulas_.compile_apart(*side.formula, made_.declared.that.text))
                                   : std::nullopt);
      made_.sides.push_back({side.formula ? side.text : "", kNaN, side.formula ? sides.back()->unit.str() : ""});
    }
    const auto quantities = std::ranges::count_if(sides, [](const auto& side) { return side.has_value(); });
    if (quantities == 0) throw InputError("it names no input or output", kForms);
    if (sides.size() == 1) {
      require_yes_or_no(*sides[0]);
    } else if (is_stated && quantities == 1) {
      state(*sides[0]);
    } else {
      chain(sides, quantities == 1);
    }
    formulas_.origins.resize(graph_.size(), {made_.declared.that.text, "the comparison"});
    return std::move(made_);
  }

 private:
  void require_yes_or_no(const Compiled& formula) {
    if (!find_yes_or_no(graph_, model_.inputs)[formula.node]) throw InputError("it is not true or false", kForms);
    made_.node = formula.node;
  }

  Value value_of(std::size_t side, const Unit& unit) {
    const std::string& text = relation_.sides[side].text;
    const bool has_lost_its_start =
        text[0] == '.' || (text.size() > 1 && text[0] == '0' && text[1] != '.' && text[1] != ' ');
    if (unit.has_factor("USD") && has_lost_its_start) {
      throw InputError(quoted_text(text) + " is not a whole figure",
                       "in double quotes a shell drops a $ and the digit after it; use single quotes");
    }
    Value value(text);
    for (const std::string& doubt : value.doubts(unit))
      model_.warnings.push_back(made_.declared.subject() + ": " + doubt);
    made_.sides[side].unit = unit.str();
    return value;
  }

  double number_of(std::size_t side, const Value& value, const Unit& unit) {
    const std::string& text = relation_.sides[side].text;
    if (!value.is_constant()) {
      throw InputError(quoted_text(text) + " is not a single number",
                       "a measurement takes '=' and its 90% range, as in 'days = 50 to 70'; hard limits are "
                       "written '50 < days < 70'");
    }
    const double number = value.constant(unit);
    if (!std::isfinite(number)) throw InputError(quoted_text(text) + " is not finite", "use a finite number");
    return made_.sides[side].number = number;
  }

  void state(const Compiled& quantity) {
    made_.quantity = quantity.node;
    const Value value = value_of(1, quantity.unit);
    if (const std::optional<Value::Interval> interval = value.interval(quantity.unit))
      return measure(quantity.node, *interval);
    const double figure = number_of(1, value, quantity.unit);
    const double reach = std::abs(figure) * std::min(value.relative_rounding(), kWidestRounding);
    made_.kind = Kind::kFigure;
    made_.range = {figure - reach, figure + reach};
    made_.node = graph_.apply(
        Op::kLessEqual, graph_.apply(Op::kAbs, graph_.apply(Op::kSubtract, quantity.node, graph_.constant(figure))),
        graph_.constant(reach));
  }

  void measure(NodeId quantity, Value::Interval interval) {
    const auto [low, high] = made_.range = interval.ends;
    const bool in_logarithm = low > 0;
    const double width = in_logarithm ? std::log(high / low) : high - low;
    if (!(low < high) || !std::isnormal(width)) {
      throw InputError(fmt::format("its range runs from {:g} to {:g}", low, high),
                       "give two different finite numbers, the smaller first");
    }
    made_.kind = Kind::kMeasurement;
    made_.confidence = interval.confidence;
    const double middle = made_.sides[1].number =
        in_logarithm ? std::sqrt(low) * std::sqrt(high) : std::midpoint(low, high);
    const double to_deviations =
        2 * shapes::normal()->quantile(Tails::upper((1 - interval.confidence) / 2)) / width;
    const NodeId distance = in_logarithm
                                ? graph_.apply(Op::kLog, positive_ratio(quantity, middle, 1 / to_deviations))
                                : graph_.apply(Op::kSubtract, quantity, graph_.constant(middle));
    made_.node = graph_.times(distance, to_deviations);
  }

  /// A quantity that is not positive is too far from a measurement in the logarithm ever to be kept, and not
  /// undefined. Both max(q, 0) and a ratio of exactly 0 would send the logarithm down its slow, scalar way.
  NodeId positive_ratio(NodeId quantity, double middle, double deviation) {
    constexpr double kNearZero = 1e-37;     // a normal float
    constexpr double kNeverKeptBeyond = 9;  // deviations: a chance of 3e-18
    const bool acts_as_zero = -std::log(kNearZero) > kNeverKeptBeyond * deviation;
    const NodeId twice_if_positive = graph_.apply(Op::kAdd, quantity, graph_.apply(Op::kAbs, quantity));
    return graph_.apply(Op::kAdd, graph_.times(twice_if_positive, 0.5 / middle),
                        graph_.constant(acts_as_zero ? kNearZero : 0));
  }

  /// Each neighbouring pair must hold. A number takes the unit of the quantity beside it.
  void chain(const std::vector<std::optional<Compiled>>& sides, bool has_one_quantity) {
    made_.node = graph_.constant(1);
    made_.range = {kInfinity, -kInfinity};
    for (std::size_t i = 0; i + 1 < sides.size(); ++i) {
      if (!sides[i] && !sides[i + 1]) throw InputError("it sets two numbers against each other", kForms);
      const auto operand = [&](std::size_t own, std::size_t other) -> Compiled {
        if (sides[own]) return *sides[own];
        const Unit& unit = sides[other]->unit;
        const double number = number_of(own, value_of(own, unit), unit);
        if (has_one_quantity) made_.quantity = sides[other]->node;
        made_.range = {std::min(made_.range.low, number), std::max(made_.range.high, number)};
        return {graph_.constant(number), unit};
      };
      std::pair operands{operand(i, i + 1), operand(i + 1, i)};
      const std::string& sign = relation_.signs[i];
      if (sign[0] == '>') std::swap(operands.first, operands.second);
      Op op = sign.size() == 1 ? Op::kLess : Op::kLessEqual;
      if (sign[0] == '=') op = Op::kEqual;
      if (sign[0] == '!') op = Op::kNotEqual;
      made_.node =
          graph_.apply(Op::kMultiply, made_.node, formulas_.compare(op, sign, operands.first, operands.second));
    }
  }

  Formulas& formulas_;
  Graph& graph_;
  Model& model_;
  Relation relation_;
  Condition made_;
};

/// A measurement that counts twice narrows the answer twice. False if this one should not count.
bool is_new_evidence(const Condition& condition, Model& model) {
  const auto twin = std::ranges::find_if(model.evidence, [&](const Condition& earlier) {
    return earlier.node == condition.node && earlier.declared.source == condition.declared.source;
  });
  if (twin == model.evidence.end() || condition.kind != Kind::kMeasurement) return true;
  // Two parts each bring it, and share what it is about.
  const std::string& name = condition.sides[0].formula;
  if (name != twin->sides[0].formula && name.find('.') != std::string::npos) return false;
  model.warnings.push_back(
      condition.declared.subject() +
      " is given twice, and counts as two independent measurements. If it is one, drop the other");
  return true;
}

}  // namespace

void check_evidence(Formulas& formulas, Model& model) {
  for (const Statement& statement : model.scenario.given) {
    Condition condition = blaming(statement.that.place, statement.subject(),
                                  [&] { return Compiler(formulas, model, statement).run(); });
    if (is_new_evidence(condition, model)) model.evidence.push_back(std::move(condition));
  }
}

}  // namespace giveortake

#include "scenarios/language/percentages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "distributions/distribution.hpp"

namespace giveortake {
namespace {

using Kind = Term::Kind;

enum class Form {
  kBare,    // 5
  kShare,   // 5%, 5% + 1%
  kFactor,  // 1 + 10%: a share by itself, but what it multiplies stays as it is
  kScaled,  // 2 * 5%: twice a share, or a twentieth of 2
};

/// Whether the argument is in the unit of the quantity, as opposed to a weight, a confidence or a shape.
bool is_in_unit(const Expression& value, const Term& term, std::size_t position) {
  const std::string& label = value[term.arguments[position]].label;
  if (term.kind == Kind::kInterval) return position < 2;
  if (term.text == "discrete" || term.text == "mixture") return label.empty() ? position == 0 : label != "weights";
  if (term.text == "quantiles") return label.empty() ? position == 1 : label != "levels";
  return term.text != "bernoulli" && term.text != "beta" && label != "shape" && label != "df";
}

class Reader {
 public:
  Reader(const Expression& value, const Constants& constants, const Unit& unit)
      : value_(value),
        constants_(constants),
        unit_(unit),
        is_fraction_(unit.is_dimensionless() && unit.in(Unit()) != 1) {
    for (const Term& term : value.terms) forms_.push_back(form_of(term));
    find_amounts();
  }

  Percentages read(bool is_written) {
    // "5% [h]" is a twentieth of an hour.
    if (shares_.empty() || (is_written && !is_fraction_)) return std::move(found_);
    found_.is_pure = !is_fraction_ || (!is_written && largest_bare_ <= 1);
    if (!found_.is_pure) found_.to_convert = shares_;
    if (found_.is_pure && is_fraction_ && largest_bare_ > 0) {
      doubt(fmt::format("beside a percentage, {0:g} is read as {1:g}%; if you meant {0:g}%, write that",
                        largest_bare_, 100 * largest_bare_));
    }
    return std::move(found_);
  }

 private:
  void doubt(std::string text) {
    if (found_.doubts.empty()) found_.doubts.push_back(std::move(text));
  }

  Form form_of(const Term& term) {
    if (term.kind == Kind::kNumber) return term.literal.is_percentage() ? Form::kShare : Form::kBare;
    const auto count = [&](Form form) {
      return std::ranges::count(term.arguments, form, [&](std::size_t argument) { return forms_[argument]; });
    };
    if (term.kind != Kind::kOperation || !constants_[forms_.size()] ||
        count(Form::kBare) == std::ssize(term.arguments))
      return Form::kBare;
    if (term.op == Op::kPower) return forms_[term.arguments[0]];
    if (count(Form::kBare) == 0 && count(Form::kScaled) == 0)
      return count(Form::kShare) > 0 ? Form::kShare : Form::kFactor;
    if (count(Form::kShare) == 0) return count(Form::kScaled) > 0 ? Form::kScaled : Form::kBare;
    const bool is_sum = term.op == Op::kAdd || term.op == Op::kSubtract;
    return is_sum && count(Form::kBare) == 1 ? form_of_mixed_sum(term) : Form::kScaled;
  }

  Form form_of_mixed_sum(const Term& term) {
    const bool starts_bare = forms_[term.arguments[0]] == Form::kBare;
    const double bare = *constants_[term.arguments[starts_bare ? 0 : 1]];
    const double share = *constants_[term.arguments[starts_bare ? 1 : 0]];
    if (bare == 0) return Form::kShare;
    if (bare == 1 && share > 0.01 && value_.source == fmt::format("1-{:.12g}%", 100 * share)) {
      const std::string hint = fmt::format("for a range, write '1% to {:.12g}%'", 100 * share);
      if (is_fraction_)
        throw InputError(fmt::format("'{}' could be a range, or a subtraction", value_.source), hint);
      doubt(fmt::format("'{}' is read as {:.12g}; {}", value_.source, 1 - share, hint));
    }
    if (bare == 1 && (starts_bare || !is_fraction_)) return Form::kFactor;

    const char sign = term.op == Op::kAdd ? '+' : '-';
    const double step = term.op == Op::kAdd ? share : -share;
    const std::string relative = fmt::format("{:.12g} * (1 {} {:.12g}%)", bare, sign, 100 * share);
    if (unit_.is_dimensionless() && !is_fraction_) {
      doubt(fmt::format("{:.12g} {} {:.12g}% is read as {:.12g}; for {:.12g}, write '{}'", bare, sign, 100 * share,
                        bare + step, bare * (1 + step), relative));
      return Form::kBare;
    }
    const double added = is_fraction_ ? static_cast<double>(step / unit_.in(Unit())) : step;
    throw InputError(fmt::format("{:.12g} {} {:.12g}% could be {:.12g} or {:.12g}", bare, sign, 100 * share,
                                 bare * (1 + step), bare + added),
                     fmt::format("write '{}' for the first, or {:.12g} for the second", relative, bare + added));
  }

  /// Sorts the terms that stand for the quantity itself.
  void find_amounts() {
    for (std::vector<std::size_t> pending{value_.root()}; !pending.empty();) {
      const std::size_t index = pending.back();
      pending.pop_back();
      const Term& term = value_[index];
      if (constants_[index]) {
        add_amount(index);
      } else if (term.text == "empirical") {
        largest_bare_ = kInfinity;
      } else if (term.text == "lognormal") {
        for (const std::size_t argument : term.arguments) {
          const std::string& label = value_[argument].label;
          if (label == "mu") add_bare(std::exp(constants_[argument].value_or(0)));
          if (label == "median" || label == "mean" || label == "sd") pending.push_back(argument);
        }
      } else {
        for (std::size_t i = 0; i < term.arguments.size(); ++i) {
          if (is_in_unit(value_, term, i)) pending.push_back(term.arguments[i]);
        }
      }
    }
  }

  void add_bare(double amount) {
    if (std::isfinite(amount)) largest_bare_ = std::max(largest_bare_, std::abs(amount));
  }

  void add_amount(std::size_t index) {
    const double amount = *constants_[index];
    const Form form = forms_[index];
    bool is_share = form == Form::kShare || (form == Form::kFactor && is_fraction_);
    if (form == Form::kScaled && is_fraction_) {
      is_share = std::abs(amount) <= 1;
      const double as_share = static_cast<double>(amount / unit_.in(Unit()));
      doubt(
          fmt::format("a number times a percentage is read here as {:.12g} {}; if you meant {:.12g} {}, write that",
                      is_share ? as_share : amount, unit_.str(), is_share ? amount : as_share, unit_.str()));
    }
    is_share ? shares_.push_back(index) : add_bare(amount);
  }

  const Expression& value_;
  const Constants& constants_;
  const Unit& unit_;
  bool is_fraction_;  // a unit such as % or ppm
  std::vector<Form> forms_;
  std::vector<std::size_t> shares_;
  double largest_bare_ = 0;
  Percentages found_;
};

}  // namespace

Percentages read_percentages(const Expression& value, const Constants& constants, const Unit& unit,
                             bool is_written) {
  if (std::ranges::none_of(value.terms, [](const Term& term) { return term.literal.is_percentage(); })) return {};
  return Reader(value, constants, unit).read(is_written);
}

}  // namespace giveortake

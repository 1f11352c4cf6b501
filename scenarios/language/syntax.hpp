#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_error.hpp"
#include "kernels/operations.hpp"
#include "scenarios/language/numbers.hpp"

namespace giveortake {

/// One node of a syntax tree.
struct Term {
  enum class Kind {
    kNumber,
    kName,
    kOperation,
    kCall,      // of something that is not an arithmetic function: a distribution, or a mistake
    kList,      // [a, b]
    kInterval,  // a to b, and perhaps at c
    kString,
  };

  Kind kind;
  std::string text;  // a name, a string, or an operation as it was written
  std::vector<std::size_t> arguments;
  Op op = Op::kConstant;
  Literal literal;
  std::optional<std::string> unit;  // written after it
  std::string label;                // the parameter that it was given as
  TextSpan span;                    // in the expression's source; of an operation, its sign
};

/// A tree laid out with arguments before their users, so that nothing needs recursion to walk a long formula.
struct Expression {
  std::string source;  // as it was parsed, with plain typography
  std::vector<Term> terms;

  [[nodiscard]] std::size_t root() const { return terms.size() - 1; }
  const Term& operator[](std::size_t index) const { return terms[index]; }

  /// Calls `action`, and has any InputError point at the term.
  template <class Action>
  decltype(auto) at(const Term& term, Action&& action) const {
    return pointing_at(source, term.span, action);
  }

  /// With `prefix` before the name of each input and output.
  [[nodiscard]] Expression with_prefix(const std::string& prefix) const;
  /// The source, with each name as it now is.
  [[nodiscard]] std::string spelled() const;
};

/// The value of each term of an expression, where it is a single number.
using Constants = std::vector<std::optional<double>>;

inline constexpr int kDeepestNesting = 1000;

// Both throw InputError.
Expression parse_formula(std::string_view text);
/// An input's value: a constant, a range or a distribution, and perhaps a unit.
Expression parse_value(std::string_view text);

std::vector<std::string> function_names();
/// `pi` and `inf`.
std::optional<double> named_constant(std::string_view name);

}  // namespace giveortake

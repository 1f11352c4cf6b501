#include "scenarios/language/syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "base/invariant.hpp"
#include "base/text.hpp"
#include "distributions/distribution.hpp"

namespace giveortake {
namespace {

using Kind = Term::Kind;

struct Spelling {
  std::string_view text;
  Op op;
  bool swapped = false;
};

constexpr Spelling kFunctions[] = {{"exp", Op::kExp}, {"log", Op::kLog}, {"log10", Op::kLog10}, {"sqrt", Op::kSqrt},
                                   {"abs", Op::kAbs}, {"sin", Op::kSin}, {"cos", Op::kCos},     {"tan", Op::kTan},
                                   {"min", Op::kMin}, {"max", Op::kMax}, {"floor", Op::kFloor}, {"ceil", Op::kCeil},
                                   {"if", Op::kIf}};
constexpr Spelling kComparisons[] = {{"<=", Op::kLessEqual}, {">=", Op::kLessEqual, true},
                                     {"==", Op::kEqual},     {"!=", Op::kNotEqual},
                                     {"<", Op::kLess},       {">", Op::kLess, true}};
constexpr Spelling kSums[] = {{"+", Op::kAdd}, {"-", Op::kSubtract}};
constexpr Spelling kProducts[] = {{"*", Op::kMultiply}, {"/", Op::kDivide}};

constexpr std::size_t kMostTerms = 200'000;

/// Recursive descent. Each rule returns the index of its term, which is always the last one added.
class Parser {
 public:
  Parser(std::string_view text, bool is_value) : text_(plain_typography(text)), is_value_(is_value) {
    if (!is_value) return;
    text_ = replaced(text_, "\u2013", " to ");
    if (text_.find("empirical") == std::string::npos)
      text_ = replaced(replaced(text_, " x 10^", " * 10^"), "x10^", "*10^");
  }

  Expression parse() {
    if (peek() == 0)
      throw InputError(is_value_ ? "the value is empty" : "the formula is empty",
                       "write one, or leave the key out");
    argument();
    if (at_ < text_.size())
      fail(peek() == ')' ? "there is a ')' that was never opened" : "expected an operator or the end");
    expression_.source = std::move(text_);
    return std::move(expression_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause, std::string hint = {}) const {
    const std::string_view rest = std::string_view(text_).substr(at_);
    if (rest.starts_with("*") && at_ > 0 && text_[at_ - 1] == '*') hint = "a power is written with ^";
    if (rest.starts_with("=")) hint = "equality is written ==";
    if (rest.starts_with("\u2013") || rest.starts_with("\u2014"))
      hint = "retype the dash as a plain minus sign, or as 'to' in a range";
    if (rest.starts_with("\u00B1")) hint = "write a range ('4 to 6') or normal(5, 1)";
    if (hint.empty()) {
      hint = is_value_
                 ? "a value is a number, a range such as '1.5 to 4', or a distribution such as normal(10, 2)"
                 : "a formula joins names and numbers with + - * / ^; a unit goes in brackets, as in 8766 [h]";
    }
    throw InputError(
        fmt::format("{} {} {}", cause, rest.empty() ? "at the end of" : "at " + quoted_text(rest) + " in",
                    quoted_text(text_)),
        hint)
        .pointing_at(text_, {at_, at_});
  }

  char peek() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return text_[at_];
  }

  std::size_t next_position() {
    peek();
    return at_;
  }

  std::string_view rest() {
    peek();
    return std::string_view(text_).substr(at_);
  }

  bool accept(std::string_view token) {
    if (!rest().starts_with(token)) return false;
    last_token_ = {at_, at_ + token.size()};
    at_ = last_token_.end;
    return true;
  }

  /// A name, which may have dots in it; not consumed.
  std::string_view next_word() {
    const std::string_view text = rest();
    if (text.empty() || !is_letter(text[0])) return {};
    return {text.begin(), std::ranges::find_if_not(text, is_name_character)};
  }

  bool accept_word(std::string_view word) { return next_word() == word && accept(word); }

  template <std::size_t kCount>
  const Spelling* accept_one_of(const Spelling (&spellings)[kCount]) {
    for (const Spelling& spelling : spellings) {
      if (accept(spelling.text)) return &spelling;
    }
    return nullptr;
  }

  /// From `begin` to the end of the last token.
  std::size_t add(Term term, std::size_t begin) { return add(std::move(term), TextSpan{begin, last_token_.end}); }

  std::size_t add(Term term, TextSpan span) {
    if (expression_.terms.size() == kMostTerms) {
      throw InputError(fmt::format("it has more than {} terms", kMostTerms),
                       "split it up, or read long lists with empirical()");
    }
    term.span = span;
    expression_.terms.push_back(std::move(term));
    return expression_.root();
  }

  std::size_t operation(const Spelling& spelling, TextSpan span, std::vector<std::size_t> arguments) {
    if (spelling.swapped) std::swap(arguments[0], arguments[1]);
    return add({Kind::kOperation, std::string(spelling.text), std::move(arguments), spelling.op}, span);
  }

  std::size_t argument() {
    if (!is_value_) return comparison();
    const std::size_t begin = next_position();
    const std::size_t low = quantity();
    if (!accept_word("to")) return low;
    std::vector<std::size_t> arguments{low, quantity()};
    if (accept_word("at")) arguments.push_back(comparison());
    return with_unit(add({Kind::kInterval, "to", std::move(arguments)}, begin));
  }

  std::size_t quantity() {
    const std::size_t begin = next_position();
    const std::optional<Literal> duration =
        brackets_ > 0 ? std::nullopt : pointing_at(text_, {at_, at_}, [&] { return scan_duration(rest()); });
    if (!duration) return with_unit(comparison());
    Term term{
        .kind = Kind::kNumber, .text = text_.substr(at_, duration->length), .literal = *duration, .unit = "s"};
    accept(term.text);
    return add(std::move(term), begin);
  }

  /// In a value, whatever follows the number up to "to" or "at" is its unit.
  std::size_t with_unit(std::size_t term) {
    if (peek() == '[') {
      expression_.terms[term].unit = bracketed_unit();
      return term;
    }
    const std::string_view word = next_word();
    if (word == "to" || word == "at" || (word.empty() && !at_unit_sign())) return term;
    if (brackets_ > 0)
      fail("a unit cannot stand inside brackets",
           "put one unit after the whole value, as in 'normal(400, 50) g/kWh'");
    const std::size_t end = std::min({text_.find(" to ", at_), text_.find(" at ", at_), text_.size()});
    expression_.terms[term].unit = std::string(trimmed(std::string_view(text_).substr(at_, end - at_)));
    at_ = end;
    return term;
  }

  bool at_unit_sign() { return starts_with_currency_sign(rest()) || peek() == '%' || at_rate(); }

  /// The "/h" of "$2/h".
  bool at_rate() {
    if (!is_value_ || brackets_ > 0 || peek() != '/') return false;
    const std::size_t slash = at_++;
    const std::string_view word = next_word();
    const bool is_unit = rest().starts_with("1M tok") ||
                         (!word.empty() && !named_constant(word) && !rest().substr(word.size()).starts_with('('));
    at_ = slash;
    return is_unit;
  }

  std::string bracketed_unit() {
    const std::size_t close = text_.find(']', at_);
    if (close == std::string::npos) fail("the unit has no closing ']'");
    const std::size_t open = std::exchange(at_, close + 1);
    return text_.substr(open + 1, close - open - 1);
  }

  std::size_t comparison() {
    const std::size_t left = sum();
    const Spelling* spelling = accept_one_of(kComparisons);
    if (spelling == nullptr) return left;
    const TextSpan sign = last_token_;
    const std::size_t result = operation(*spelling, sign, {left, sum()});
    if (accept_one_of(kComparisons) != nullptr) fail("comparisons cannot be chained", "write (a < b) * (b < c)");
    return result;
  }

  std::size_t sum() {
    std::size_t left = product();
    while (true) {
      if (is_value_ && (rest().starts_with("+-") || rest().starts_with("+/-"))) {
        fail("plus-or-minus could mean a deviation or a range",
             "write normal(5, 1), or '4 to 6' for a 90% interval");
      }
      const Spelling* spelling = accept_one_of(kSums);
      if (spelling == nullptr) return left;
      const TextSpan sign = last_token_;
      left = operation(*spelling, sign, {left, product()});
    }
  }

  std::size_t product() {
    std::size_t left = signed_power();
    while (!at_rate()) {
      const Spelling* spelling = accept_one_of(kProducts);
      if (spelling == nullptr) break;
      const TextSpan sign = last_token_;
      left = operation(*spelling, sign, {left, signed_power()});
    }
    return left;
  }

  std::size_t signed_power() {
    if (depth_++ > kDeepestNesting) {
      throw InputError(fmt::format("it is nested more than {} deep", kDeepestNesting),
                       "give the inner parts names of their own");
    }
    std::size_t term = 0;
    if (accept("-")) {
      const TextSpan sign = last_token_;
      term = operation({"-", Op::kNegate}, sign, {signed_power()});
    } else if (accept("+")) {
      term = signed_power();
    } else if (term = primary(); accept("^")) {
      const TextSpan sign = last_token_;
      term = operation({"^", Op::kPower}, sign, {term, signed_power()});
    }
    --depth_;
    return term;
  }

  std::size_t primary() {
    const std::size_t begin = next_position();
    if (starts_with_number(rest())) return number();
    if (accept("(")) {
      const std::vector<std::size_t> inside = arguments(')');
      if (inside.size() != 1) fail("brackets must hold one expression, with no comma,");
      return inside[0];
    }
    if (is_value_ && accept("[")) {
      std::vector<std::size_t> items = arguments(']');
      return add({Kind::kList, "[", std::move(items)}, begin);
    }
    if (is_value_ && (peek() == '"' || peek() == '\'')) return string();
    std::string name(next_word());
    if (name.empty()) fail("expected a number, a name or '('");
    accept(name);
    return accept("(") ? call(std::move(name), begin) : add({Kind::kName, std::move(name)}, begin);
  }

  std::size_t number() {
    const Literal literal =
        pointing_at(text_, {at_, at_}, [&] { return scan_number(rest(), is_value_ && brackets_ == 0); });
    Term term{.kind = Kind::kNumber, .text = text_.substr(at_, literal.length), .literal = literal};
    accept(term.text);
    if (!is_value_ && peek() == '[') term.unit = bracketed_unit();
    return add(std::move(term), last_token_);
  }

  std::size_t string() {
    const std::size_t close = text_.find(text_[at_], at_ + 1);
    if (close == std::string::npos) fail("the text has no closing quote");
    const std::size_t open = std::exchange(at_, close + 1);
    return add({Kind::kString, text_.substr(open + 1, close - open - 1)}, TextSpan{open, at_});
  }

  std::string label() {
    const std::size_t start = at_;
    std::string word(next_word());
    if (!word.empty() && accept(word) && !rest().starts_with("==") && accept("=")) return word;
    at_ = start;
    return {};
  }

  std::vector<std::size_t> arguments(char closer) {
    const std::string close(1, closer);
    std::vector<std::size_t> found;
    ++brackets_;
    while (!accept(close)) {
      if (!found.empty() && !accept(",")) {
        fail(fmt::format("expected '{}'", close), peek() == 0 ? "close every bracket that is opened" : "");
      }
      std::string name = is_value_ ? label() : "";
      found.push_back(argument());
      expression_.terms.back().label = std::move(name);
    }
    --brackets_;
    return found;
  }

  std::size_t call(std::string name, std::size_t begin) {
    const std::vector<std::size_t> given = arguments(')');
    const Spelling* function = std::ranges::find(kFunctions, name, &Spelling::text);
    if (function == std::end(kFunctions)) return add({Kind::kCall, std::move(name), given}, begin);
    const TextSpan span{begin, last_token_.end};

    const auto wanted = static_cast<std::size_t>(operand_count(function->op));
    const bool takes_more = wanted == 2;  // min and max
    if (takes_more ? given.size() < wanted : given.size() != wanted) {
      throw InputError(
          fmt::format("{}() takes {}{} argument{}, not {}", name, takes_more ? "at least " : "", wanted,
                      wanted == 1 ? "" : "s", given.size()),
          fmt::format("write {}({})", name, wanted == 1 ? "x" : (takes_more ? "a, b" : "condition, a, b")))
          .pointing_at(text_, span);
    }
    if (!takes_more) return operation(*function, span, given);
    std::size_t result = given[0];
    for (std::size_t i = 1; i < given.size(); ++i) result = operation(*function, span, {result, given[i]});
    return result;
  }

  std::string text_;
  bool is_value_;
  std::size_t at_ = 0;
  TextSpan last_token_;
  int depth_ = 0;
  int brackets_ = 0;
  Expression expression_;
};

}  // namespace

Expression parse_formula(std::string_view text) { return Parser(text, false).parse(); }
Expression parse_value(std::string_view text) { return Parser(text, true).parse(); }

Expression Expression::with_prefix(const std::string& prefix) const {
  Expression renamed = *this;
  for (Term& term : renamed.terms) {
    if (term.kind == Kind::kName && !named_constant(term.text)) term.text.insert(0, prefix);
  }
  return renamed;
}

std::string Expression::spelled() const {
  std::string text;
  std::size_t done = 0;
  for (const Term& term : terms) {
    if (term.kind != Kind::kName) continue;
    invariant(term.span.begin >= done, "names are in the order of the source");
    text.append(source, done, term.span.begin - done).append(term.text);
    done = term.span.end;
  }
  return text.append(source, done);
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const Spelling& function : kFunctions) names.emplace_back(function.text);
  return names;
}

std::optional<double> named_constant(std::string_view name) {
  if (name == "pi") return std::numbers::pi;
  if (name == "inf") return kInfinity;
  return std::nullopt;
}

}  // namespace giveortake

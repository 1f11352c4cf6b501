#include "scenarios/tables/heading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <sstream>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "scenarios/language/numbers.hpp"
#include "scenarios/language/unit_names.hpp"

namespace giveortake {
namespace {

using Words = std::vector<std::string>;
using WordSpan = std::span<const std::string>;

constexpr std::size_t kMostWords = 8;  // in a unit
constexpr std::size_t kMostBrackets = 8;

struct Parts {
  std::string name;  // all that is outside brackets
  Words brackets;
};

Parts parts_of(std::string_view header) {
  Parts parts;
  int depth = 0;
  for (const char c : header) {
    if ((c == '(' || c == '[') && depth++ == 0) {
      parts.brackets.emplace_back();
    } else if ((c == ')' || c == ']') && depth > 0 && --depth == 0) {
      parts.name += ' ';
    } else {
      (depth > 0 ? parts.brackets.back() : parts.name) += c;
    }
  }
  std::erase_if(parts.brackets, [](const std::string& text) { return trimmed(text).empty(); });
  parts.brackets.resize(std::min(parts.brackets.size(), kMostBrackets));
  return parts;
}

Words words_of(std::string_view text) {
  std::string spaced = replaced(plain_typography(text), "%", " % ");
  std::ranges::replace_if(
      spaced, [](char c) { return c == ',' || c == ';' || c == ':' || c == '_'; }, ' ');
  std::istringstream stream(spaced);
  Words words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

std::string joined(WordSpan words) { return fmt::format("{}", fmt::join(words, " ")); }

std::optional<Unit> any_unit_in(const std::string& text, const Unit& wanted) {
  try {
    return Unit::parse_as(text, wanted);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Only if it is of the wanted kind. "per day" is money per day, where money is wanted.
std::optional<Unit> unit_in(const std::string& text, const Unit& wanted) {
  const bool is_rate = text.starts_with("per ") || text.starts_with('/');
  const std::optional<Unit> unit = any_unit_in(is_rate ? wanted.currency() + " " + text : text, wanted);
  return unit && unit->converts_to(wanted) ? unit : std::nullopt;
}

bool is_one_of(const std::string& word, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, lowercase(word)) > 0;
}

/// Notes that are as short as a unit's symbol.
bool is_short_note(const std::string& word) {
  return is_one_of(word, {"avg", "max", "est", "net", "raw", "lca", "tdp", "low", "mid", "in", "of", "at", "as"});
}

/// Whether leaving it out, as a mere note, could change the size of the numbers.
bool bears_on_size(const std::string& word, const Unit& wanted) {
  if (is_short_note(word)) return false;
  const bool is_code = word.size() == 3 && std::ranges::all_of(word, [](char c) { return c >= 'A' && c <= 'Z'; });
  const std::optional<Unit> unit = any_unit_in(word, wanted);
  if (unit) return !unit->is_dimensionless() || unit->in(Unit()) != 1;  // "GPU" is a note too
  return (is_code && !wanted.currency().empty()) || word.find_first_of("/^$") != std::string::npos ||
         word.find("000") != std::string::npos || word.find("1e") != std::string::npos || word == "per" ||
         !multiplier_of_money(word).empty() ||
         std::ranges::any_of(units_near(word),
                             [&](const std::string& symbol) { return unit_in(symbol, wanted).has_value(); });
}

/// The longest run of words that is a unit, as in "2023 USD" or "kW, mean", if the others are only notes.
std::optional<Unit> unit_among(Words words, const Unit& wanted) {
  std::erase_if(words, [](const std::string& word) { return std::abs(as_year(word).value_or(0) - 2000) < 100; });
  const auto are_notes = [&](WordSpan others) {
    return std::ranges::none_of(others, [&](const std::string& word) { return bears_on_size(word, wanted); });
  };
  const WordSpan all(words);
  for (std::size_t count = words.size() <= kMostWords ? words.size() : 0; count > 0; --count) {
    for (std::size_t first = 0; first + count <= words.size(); ++first) {
      std::optional<Unit> unit = unit_in(joined(all.subspan(first, count)), wanted);
      if (unit && are_notes(all.first(first)) && are_notes(all.subspan(first + count))) return unit;
    }
  }
  return std::nullopt;
}

class Reader {
 public:
  Reader(std::string_view header, const Unit& wanted) : parts_(parts_of(header)), heading_{wanted, wanted} {}

  Heading read(std::string_view input) {
    const Words name = words_of(parts_.name);
    Words others;
    for (const std::string& bracket : parts_.brackets) {
      if (!read_bracket(bracket, name)) others.push_back(bracket);
    }
    const auto comparable = [](const Words& words) { return lowercase(joined(words)); };
    if (!has_unit_ && comparable(name) != comparable(words_of(input))) read_name(name);
    for (const std::string& bracket : others)
      wanted().is_dimensionless() ? pass_over(bracket) : require_note(bracket);
    heading_.factor = heading_.own.in(wanted());
    return std::move(heading_);
  }

 private:
  [[nodiscard]] const Unit& wanted() const { return heading_.wanted; }
  [[nodiscard]] bool wants_no_unit() const { return wanted().str().empty(); }

  void take(const Unit& unit, const std::string& text) {
    heading_.own = unit;
    has_unit_ = true;
    // A formula may have been written to allow for it.
    if (wants_no_unit() && text != "%" && unit.in(wanted()) != 1) {
      heading_.doubt = fmt::format("for {}, its numbers are multiplied by {:g}", quoted_text(text),
                                   static_cast<double>(unit.in(wanted())));
    }
  }

  bool read_bracket(const std::string& bracket, const Words& name) {
    std::optional<Unit> unit = unit_in(bracket, wanted());
    // As in "Price per day (USD)".
    if (const auto per = std::ranges::find(name, "per"); !unit && per != name.end())
      unit = unit_in(bracket + " " + joined({per, name.end()}), wanted());
    if (!unit) unit = unit_among(words_of(bracket), wanted());
    if (!unit || (has_unit_ && unit->in(heading_.own) != 1)) return false;
    take(*unit, bracket);
    return true;
  }

  void read_name(const Words& name) {
    for (std::size_t count = std::min(name.size(), kMostWords); count > 0; --count) {
      const std::string text = joined(WordSpan(name).last(count));
      const std::optional<Unit> unit = unit_in(text, wanted());
      if (!unit || (wants_no_unit() && text.find("per ") != std::string::npos)) continue;
      // The t of cost_t may be an index, and min a minimum.
      const bool may_be_other = text == "min" || (text.size() == 1 && text != "%");
      if (!may_be_other || unit->in(wanted()) == 1) return take(*unit, text);
      return doubt_about(text);
    }
    // Names such as energy_kwh are in lower case throughout.
    if (name.empty() || wanted().is_dimensionless()) return;
    Words fitting;
    for (const std::string& symbol : find_unit(name.back()) ? Words() : units_near(name.back())) {
      if (unit_in(symbol, wanted())) fitting.push_back(symbol);
    }
    if (fitting.size() == 1 && lowercase(fitting[0]) == lowercase(name.back()))
      return take(Unit::parse(fitting[0]), name.back());
    if (!fitting.empty()) doubt_about(name.back());
  }

  void doubt_about(const std::string& text) {
    heading_.doubt = fmt::format(
        "{} is not taken for a unit, so each number is read as {}; to say otherwise, end the "
        "header with a unit in brackets",
        quoted_text(text), wants_no_unit() ? "it stands" : "being " + wanted().described());
  }

  /// An input with no unit takes its numbers as they stand, and so in the header's.
  void pass_over(const std::string& bracket) {
    const auto is_multiplier = [](const std::string& word) {
      return !multiplier_of_money(word).empty() || word.find("000") != std::string::npos || word.starts_with("10^");
    };
    if (std::ranges::any_of(words_of(bracket), is_multiplier)) return doubt_about(bracket);
    if (const std::optional<Unit> unit = any_unit_in(bracket, wanted()); unit && wants_no_unit() && !has_unit_)
      heading_.wanted = heading_.own = *unit;
  }

  void require_note(const std::string& bracket) {
    constexpr std::size_t kLongestSymbol = 3;
    const Words words = words_of(bracket);
    const bool is_like_a_symbol =
        !has_unit_ && words.size() == 1 && words[0].size() <= kLongestSymbol && !is_short_note(words[0]);
    const bool is_statistic = has_unit_ && is_one_of(bracket, {"min"});
    const auto matters = [&](const std::string& word) { return bears_on_size(word, wanted()); };
    if (is_statistic || (!is_like_a_symbol && std::ranges::none_of(words, matters))) {
      if (!has_unit_) doubt_about(bracket);
      return;
    }
    throw InputError(fmt::format("it is {}, but has to be {}", Unit::parse_as(bracket, wanted()).described(),
                                 has_unit_ ? heading_.own.described() : wanted().described()),
                     "correct the header, or choose another column");
  }

  Parts parts_;
  Heading heading_;
  bool has_unit_ = false;
};

}  // namespace

std::string_view name_in(std::string_view header) {
  if (!header.ends_with(')') && !header.ends_with(']')) return header;
  return trimmed(header.substr(0, header.find_first_of("([")));
}

Heading Heading::read(std::string_view header, const Unit& unit, std::string_view input) {
  return Reader(header, unit).read(input);
}

}  // namespace giveortake

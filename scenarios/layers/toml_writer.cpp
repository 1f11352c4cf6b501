#include <fmt/format.h>

#include <algorithm>

#include "base/lookup.hpp"
#include "base/read_double.hpp"
#include "base/text.hpp"
#include "scenarios/layers/toml.hpp"

namespace giveortake {
namespace {

using Key = Quantity::Key;

/// Bare only if TOML reads it as a number that the reader spells the same way.
std::string number_or_string(const std::string& text) {
  double value = 0;
  read_double(text.data(), text.data() + text.size(), value);
  return fmt::format("{}", value) == text && text != "-0" ? text : string_literal(text);
}

std::string key_literal(const std::string& name) {
  return is_name(name) && name.find('.') == std::string::npos ? name : string_literal(name);
}

std::string list_literal(std::span<const std::string> items) {
  std::vector<std::string> literals(items.size());
  std::ranges::transform(items, literals.begin(), string_literal);
  return "[" + listed(literals, ", ") + "]";
}

/// Nothing, if the text is empty.
std::string text_line(const std::string& key, const std::string& text) {
  return text.empty() ? "" : key + " = " + string_literal(text) + "\n";
}

std::string data_table(const Quantity& quantity) {
  constexpr std::size_t kPerLine = 8;
  std::string text = fmt::format("\n[inputs.{}.data]\n", key_literal(quantity.name));
  for (const auto& [key, values] : quantity.data) {
    text += string_literal(key) + " = '''";
    for (std::size_t i = 0; i < values->size(); ++i)
      text += fmt::format("{}{}", i % kPerLine == 0 ? '\n' : ' ', (*values)[i]);
    text += "'''\n";
  }
  return text;
}

std::string quantity_table(const Quantity& quantity) {
  std::string text =
      fmt::format("\n[{}.{}]\n", quantity.is_output ? "outputs" : "inputs", key_literal(quantity.name));
  for (const KeySpelling& spelling : key_spellings()) {
    if (const Written* written = quantity.find(spelling.key)) {
      std::string literal = written->text;
      if (spelling.type == KeySpelling::Type::kText) literal = string_literal(literal);
      if (spelling.type == KeySpelling::Type::kNumberOrText) literal = number_or_string(literal);
      text += fmt::format("{} = {}\n", spelling.name, literal);
    }
    if (spelling.key == Key::kUnit && quantity.find(Key::kLow) != nullptr) {
      text += fmt::format("{} = [{}, {}]\n", quantity.bounds_key(), number_or_string(quantity.text(Key::kLow)),
                          number_or_string(quantity.text(Key::kHigh)));
    }
  }
  return quantity.data.empty() ? text : text + data_table(quantity);
}

}  // namespace

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for_each_character(text, [&](char32_t character, std::string_view bytes) {
    if (character == '\n') {
      literal += "\\n";
    } else if (is_terminal_command(character)) {
      literal += fmt::format("\\u{:04X}", static_cast<std::uint32_t>(character));
    } else {
      if (character == '"' || character == '\\') literal += '\\';
      literal += bytes;
    }
  });
  return literal + "\"";
}

std::string write_toml(const Scenario& scenario) {
  std::string text;
  if (!scenario.changed.empty())
    text += "# A what-if. Changed from the original: " + listed(scenario.changed) + ".\n";
  text += "title = " + string_literal(scenario.title) + "\n" + text_line("called", scenario.called);
  text += text_line("hardware", scenario.hardware) + text_line("location", scenario.location);
  if (scenario.year && !scenario.extends.empty()) text += fmt::format("year = {}\n", *scenario.year);
  if (!scenario.aliases.empty()) text += "aliases = " + list_literal(scenario.aliases) + "\n";
  if (!scenario.extends.empty())
    text += "extends = " + list_literal(names_of(scenario.extends, &Written::text)) + "\n";
  for (const bool outputs : {false, true}) {
    for (const Quantity& quantity : scenario.quantities) {
      if (quantity.is_output == outputs) text += quantity_table(quantity);
    }
  }
  for (const Scope& scope : scenario.scopes) {
    text += fmt::format("\n[scopes.{}]\n", key_literal(scope.name));
    text += text_line("title", scope.title) + text_line("called", scope.called) +
            text_line("leaves_out", scope.leaves_out) + text_line("also_leaves_out", scope.also_leaves_out) +
            text_line("note", scope.note);
  }
  for (const Correlation& correlation : scenario.correlations) {
    text += fmt::format("\n[[correlations]]\nbetween = {}\nrank = {}\n", list_literal(correlation.between),
                        correlation.rank);
  }
  for (const Statement& statement : scenario.given)
    text += "\n[[given]]\n" + text_line("that", statement.that.text) + text_line("source", statement.source);
  for (const CirculatingFigure& claim : scenario.claims) {
    text += "\n[[claims]]\n" + text_line("figure", claim.figure.text);
    for (const auto& [key, member] : kCirculatingTexts) text += text_line(key, claim.*member);
  }
  if (!scenario.groups.empty()) text += "\n[groups]\n";
  for (const Group& group : scenario.groups)
    text += fmt::format("{} = {}\n", key_literal(group.name), list_literal(group.members));
  if (!scenario.run.empty()) text += "\n[run]\n";
  for (const auto& [option, value] : scenario.run)
    text += fmt::format("{} = {}\n", option, number_or_string(value.text));
  return text;
}

}  // namespace giveortake

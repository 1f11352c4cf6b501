#include "host/views/text/latex.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"

namespace giveortake {
namespace {

using Row = std::vector<std::string>;

// For \footnotesize in the article class.
constexpr double kCharactersInLine = 84;
constexpr double kCharactersBetweenCells = 3;
constexpr double kLinesInPage = 44;

const char* command_for(char32_t character) {
  constexpr std::pair<char32_t, const char*> kCommands[] = {
      {'\\', "\\textbackslash{}"},
      {'^', "\\textasciicircum{}"},
      {'~', "\\textasciitilde{}"},
      {'<', "\\textless{}"},
      {'>', "\\textgreater{}"},
      {'|', "\\textbar{}"},
      {'`', "\\textasciigrave{}"},
      {'[', "{[}"},
      {'*', "{*}"},  // at the start of a row, these would be taken for options of the last one's end
      {U'\u2082', "\\textsubscript{2}"}};
  const auto* found = std::ranges::find(kCommands, character, &std::pair<char32_t, const char*>::first);
  return found == std::end(kCommands) ? nullptr : found->second;
}

/// With LaTeX's default fonts, pdflatex stops at any other.
bool is_in_default_fonts(char32_t character) {
  constexpr std::u32string_view kLacking = U"«»ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";
  constexpr std::u32string_view kBeyondLatin = U"–—‘’“”…€™";
  return character < 0x180 ? kLacking.find(character) == std::u32string_view::npos
                           : kBeyondLatin.find(character) != std::u32string_view::npos;
}

/// In characters. The narrow columns keep theirs, and the rest share what is left by the roots of theirs.
std::vector<double> fitted(const std::vector<double>& natural) {
  const auto count = static_cast<double>(natural.size());
  const double room = std::max(kCharactersInLine - kCharactersBetweenCells * count, count);
  std::vector<double> widths = natural;
  for (double scale = std::sqrt(std::ranges::max(natural));
       std::accumulate(widths.begin(), widths.end(), 0.0) > room; scale *= 0.98)
    std::ranges::transform(natural, widths.begin(),
                           [&](double width) { return std::min(width, scale * std::sqrt(width)); });
  return widths;
}

}  // namespace

std::string latex_text(std::string_view text) {
  constexpr std::size_t kLongWord = 8;
  std::string safe;
  char32_t last = ' ';
  std::size_t unbroken = 0;
  for_each_character(printable(text), [&](char32_t character, std::string_view bytes) {
    if (const char* command = command_for(character)) {
      safe += command;
    } else if (character == '"') {
      safe += last == ' ' || last == '(' ? "``" : "''";
    } else if (!is_in_default_fonts(character)) {
      // XeLaTeX and LuaLaTeX can set it, given a font.
      safe += fmt::format(R"(\ifdefined\Umathchar {}\else{{[}}U+{:04X}]\fi{{}})", bytes,
                          static_cast<std::uint32_t>(character));
    } else {
      if (std::u32string_view(U"{}$&#_%").find(character) != std::u32string_view::npos) safe += '\\';
      if (character == '-' && last == '-') safe += "{}";  // or they would join as a dash
      safe += bytes;
    }
    unbroken = character == ' ' ? 0 : unbroken + 1;
    // So that an address or a long name can be broken over lines.
    if (unbroken >= kLongWord && (character == '/' || character == '_')) safe += "\\allowbreak{}";
    last = character;
  });
  return safe;
}

std::string latex_table(const std::vector<Row>& rows) {
  const auto cell = [](const Row& row, std::size_t column) { return column < row.size() ? row[column] : ""; };
  std::vector<std::size_t> columns;
  std::vector<double> natural;
  for (std::size_t column = 0; column < rows[0].size(); ++column) {
    std::size_t widest = 0;
    for (const Row& row : std::span(rows).subspan(1)) widest = std::max(widest, width_of(cell(row, column)));
    if (widest == 0 && column > 0) continue;
    columns.push_back(column);
    natural.push_back(static_cast<double>(std::max({widest, width_of(rows[0][column]), std::size_t{1}})));
  }
  const std::vector<double> widths = fitted(natural);
  const bool wraps = widths != natural;
  std::string layout;
  for (const double width : widths)
    layout += wraps ? fmt::format(R"(p{{{:.3f}\linewidth}})", width / kCharactersInLine) : "l";

  // \raggedright takes \\ for its own.
  const auto line = [&](const Row& row) {
    std::vector<std::string> cells;
    cells.reserve(columns.size());
    for (const std::size_t column : columns)
      cells.push_back((wraps ? "\\raggedright " : "") + latex_text(cell(row, column)));
    return fmt::format("{} {}\n", fmt::join(cells, " & "), wraps ? "\\tabularnewline" : "\\\\");
  };
  const std::string head = "\\noindent{\\footnotesize\n\\begin{tabular}{@{}" + layout + "@{}}\n\\toprule\n" +
                           line(rows[0]) + "\\midrule\n";
  const std::string foot = "\\bottomrule\n\\end{tabular}\\par}\\medskip\n";
  std::string table = head;
  double lines = 0;
  for (const Row& row : std::span(rows).subspan(1)) {
    double height = 1;
    for (std::size_t i = 0; i < columns.size(); ++i)
      height = std::max(height, std::ceil(static_cast<double>(width_of(cell(row, columns[i]))) / widths[i]));
    if (lines > 0 && lines + height > kLinesInPage) {
      table += foot + head;
      lines = 0;
    }
    lines += height;
    table += line(row);
  }
  return table + foot;
}

}  // namespace giveortake

#include "host/views/text/latex.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace giveortake {
namespace {

using Row = std::vector<std::string>;

// For \footnotesize in the article class.
constexpr double kCharactersInLine = 78;
constexpr double kCharactersBetweenCells = 2;
constexpr double kLinesInPage = 40;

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

/// In characters.
struct Column {
  std::size_t position;
  double natural = 1;
  double least = 1;  // that of its longest word
  double width = 0;

  void measure(const std::string& cell) {
    constexpr double kLongestWord = 14;  // anything longer is likely an address, which can be broken
    natural = std::max(natural, static_cast<double>(width_of(cell)));
    for (std::size_t start = 0, end = 0; start < cell.size(); start = end + 1) {
      end = std::min(cell.find(' ', start), cell.size());
      least = std::max(least, std::min(static_cast<double>(end - start) + 1, kLongestWord));
    }
  }
};

/// The narrow columns keep their widths, and the rest share what is left by the roots of theirs. Returns whether
/// any has to wrap.
bool fit(std::vector<Column>& columns) {
  const double room = kCharactersInLine - kCharactersBetweenCells * static_cast<double>(columns.size() - 1);
  const auto fits_at = [&](double scale) {
    double all = 0;
    for (Column& column : columns) {
      column.width = std::max(std::min(column.natural, scale * std::sqrt(column.natural)), column.least);
      all += column.width;
    }
    return all <= room;
  };
  double scale = kCharactersInLine;
  if (fits_at(scale)) return false;
  while (scale > 1 && !fits_at(scale)) scale *= 0.98;
  return true;
}

}  // namespace

std::string latex_text(std::string_view text) {
  constexpr std::size_t kLongWord = 6;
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
  std::vector<Column> columns;
  for (std::size_t position = 0; position < rows[0].size(); ++position) {
    const auto is_filled = [&](const Row& row) { return !cell(row, position).empty(); };
    if (position > 0 && std::none_of(rows.begin() + 1, rows.end(), is_filled)) continue;
    Column& column = columns.emplace_back(Column{position});
    for (const Row& row : rows) column.measure(cell(row, position));
  }
  const bool wraps = fit(columns);
  std::string layout;
  for (const Column& column : columns)
    layout += wraps ? fmt::format(R"(p{{{:.3f}\linewidth}})", column.width / kCharactersInLine) : "l";

  // \raggedright takes \\ for its own.
  const auto line = [&](const Row& row) {
    std::vector<std::string> cells;
    cells.reserve(columns.size());
    for (const Column& column : columns)
      cells.push_back((wraps ? "\\raggedright " : "") + latex_text(cell(row, column.position)));
    return fmt::format("{} {}\n", fmt::join(cells, " & "), wraps ? "\\tabularnewline" : "\\\\");
  };
  const std::string head = "\\noindent{\\footnotesize\\setlength{\\tabcolsep}{4pt}\n\\begin{tabular}{@{}" + layout +
                           "@{}}\n\\toprule\n" + line(rows[0]) + "\\midrule\n";
  const std::string foot = "\\bottomrule\n\\end{tabular}\\par}\\medskip\n";
  std::string table = head;
  double lines = 0;
  for (const Row& row : std::span(rows).subspan(1)) {
    double height = 1;
    for (const Column& column : columns)
      height =
          std::max(height, std::ceil(static_cast<double>(width_of(cell(row, column.position))) / column.width));
    if (lines > 0 && lines + height > kLinesInPage) {
      table += foot + head;
      lines = 0;
    }
    table += (wraps && lines > 0 ? "\\addlinespace\n" : "") + line(row);
    lines += height + (wraps ? 0.5 : 0);
  }
  return table + foot;
}

}  // namespace giveortake

#include "host/views/text/page.hpp"

#include "base/text.hpp"
#include "host/views/text/latex.hpp"
#include "host/views/text/layout.hpp"
#include "host/views/wording/format.hpp"

namespace giveortake {
namespace {

/// A dollar is escaped too, since a pair of them starts mathematics in many renderers.
std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]<>|#$&~").find(c) != std::string_view::npos) safe += '\\';
    safe += c;
  }
  return safe;
}

std::string markdown_row(const Page::Row& row, std::size_t columns) {
  std::string line = "|";
  for (std::size_t i = 0; i < columns; ++i) line += " " + (i < row.size() ? escaped(row[i]) : "") + " |";
  return line + "\n";
}

std::string html_table(const Page::Rows& rows) {
  std::string html = R"(<div class="table" tabindex="0"><table>)";
  for (const Page::Row& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row) html += (&row == rows.data() ? "<th>" : "<td>") + html_text(cell);
  }
  return html + "</table></div>";
}

}  // namespace

void Page::add_block(const std::string& block) {
  if (!text_.empty() && (is_for_paper() || !after_heading_)) text_ += "\n";
  text_ += block;
  after_heading_ = in_list_ = false;
}

void Page::add_heading(const std::string& text) {
  if (form_ == Form::kHtml) return add_block("<h3>" + html_text(text) + "</h3>");
  if (form_ == Form::kLatex)
    return add_block((text_.empty() ? "\\subsection*{" : "\\subsubsection*{") + latex_text(text) + "}\n");
  after_heading_ = false;
  add_block(is_markdown() ? (text_.empty() ? "## " : "### ") + escaped(text) + "\n" : wrapped(text));
  after_heading_ = true;
}

void Page::add_paragraph(const std::string& text) {
  if (text.empty()) return;
  if (form_ == Form::kHtml) return add_block("<p>" + html_text(text) + "</p>");
  if (form_ == Form::kLatex) return add_block("{\\sloppy " + latex_text(text) + "\\par}\n");
  add_block(is_markdown() ? escaped(text) + "\n" : wrapped(text));
}

void Page::add_item(const std::string& text) {
  if (form_ == Form::kHtml) return add_block("<p class=\"item\">" + html_text(text) + "</p>");
  if (form_ == Form::kLatex) return add_paragraph(text);
  const std::string item = is_markdown() ? "- " + escaped(text) + "\n" : wrapped(text, "  - ", "    ");
  if (in_list_) {
    text_ += item;
  } else {
    add_block(item);
  }
  in_list_ = true;
}

void Page::add_quotation(const std::string& text) {
  if (form_ == Form::kHtml) return add_block("<blockquote>" + html_text(text) + "</blockquote>");
  if (form_ == Form::kLatex) return add_block("\\begin{quote}\n" + latex_text(text) + "\n\\end{quote}\n");
  add_block(is_markdown() ? "> " + escaped(text) + "\n" : wrapped(text, "  ", "  "));
}

void Page::add_table(const Rows& rows) {
  if (form_ == Form::kHtml) return add_block(html_table(rows));
  if (form_ == Form::kLatex) return add_block(latex_table(rows));
  const std::size_t columns = rows[0].size();
  if (!is_markdown()) {
    Table table(std::string(columns, 'l'));
    for (const Row& row : rows) table.add_row(row);
    return add_block(table.str());
  }
  std::string block = markdown_row(rows[0], columns) + markdown_row(Row(columns, "---"), columns);
  for (std::size_t i = 1; i < rows.size(); ++i) block += markdown_row(rows[i], columns);
  add_block(block);
}

}  // namespace giveortake

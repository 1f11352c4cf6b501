#pragma once

#include <string>
#include <vector>

namespace giveortake {

/// Headings, paragraphs and tables, for a terminal, or as Markdown, HTML or LaTeX. Whatever is added stays plain
/// text in each.
class Page {
 public:
  enum class Form { kTerminal, kMarkdown, kHtml, kLatex };
  using Row = std::vector<std::string>;
  using Rows = std::vector<Row>;

  explicit Page(Form form) : form_(form) {}

  void add_heading(const std::string& text);
  /// An empty one is left out.
  void add_paragraph(const std::string& text);
  void add_item(const std::string& text);
  /// Set apart, to be copied.
  void add_quotation(const std::string& text);
  /// The first row heads the columns.
  void add_table(const Rows& rows);

  /// Whether it is to be pasted into a paper, and so needs its sources.
  [[nodiscard]] bool is_for_paper() const { return form_ == Form::kMarkdown || form_ == Form::kLatex; }
  [[nodiscard]] bool is_latex() const { return form_ == Form::kLatex; }
  [[nodiscard]] bool is_html() const { return form_ == Form::kHtml; }
  [[nodiscard]] const std::string& str() const { return text_; }

 private:
  [[nodiscard]] bool is_markdown() const { return form_ == Form::kMarkdown; }
  void add_block(const std::string& block);

  Form form_;
  std::string text_;
  bool after_heading_ = false;
  bool in_list_ = false;
};

}  // namespace giveortake

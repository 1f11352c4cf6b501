#include "host/views/text/render.hpp"
#include "host/views/wording/statement.hpp"

namespace giveortake {

std::string render_statement(const Result& result, Page::Form form) {
  if (form == Page::Form::kTerminal) return statement_of(result) + "\n";  // unbroken, to be pasted
  Page page(form);
  page.add_paragraph(statement_of(result));
  return page.str();
}

std::string render_model_card(const Result& result) {
  Page page(Page::Form::kMarkdown);
  page.add_heading("Environmental impact");
  page.add_paragraph(statement_of(result));
  return card_metadata_of(result) + "\n" + page.str();
}

}  // namespace giveortake

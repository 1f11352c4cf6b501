// LaTeX that needs no package but booktabs, and in which whatever was text stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace giveortake {

std::string latex_text(std::string_view text);

/// The first row heads the columns, and a column with nothing under its head is left out. It fits the line's width,
/// and is parted where it would outgrow a page.
std::string latex_table(const std::vector<std::vector<std::string>>& rows);

}  // namespace giveortake

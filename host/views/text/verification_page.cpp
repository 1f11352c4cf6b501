#include <fmt/format.h>

#include "host/views/text/layout.hpp"
#include "host/views/text/render.hpp"
#include "host/views/wording/format.hpp"

namespace giveortake {

std::string render_verification(const Verification& verification) {
  std::string text = verification.agrees ? "It agrees.\n" : "It does not agree.\n";
  for (const std::string& difference : verification.differences) text += wrapped(difference, "  - ", "    ");
  if (verification.figures == 0) return text;
  return text +
         wrapped(fmt::format("{} figures were compared, to a tolerance of {:g} of each one's scale; {}. It was "
                             "made on {}, and run again on {}.",
                             grouped(verification.figures), verification.tolerance,
                             verification.largest_difference == 0 && verification.agrees
                                 ? "all are identical"
                                 : fmt::format("the largest difference is {:.1g}", verification.largest_difference),
                             verification.stored_on, verification.run_on));
}

}  // namespace giveortake

#include "host/engine/precision/objections.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace giveortake {
namespace {

Place place_of(const Quantity& quantity) {
  const Written* written = quantity.find(quantity.is_output ? Quantity::Key::kFormula : Quantity::Key::kValue);
  return written != nullptr ? written->place : quantity.place;
}

}  // namespace

Objections::Objections(const Model& model, std::span<const NodeId> placed) : model_(model) {
  for (NodeId id = 0; id < placed.size(); ++id) model_nodes_.emplace(placed[id], id);
}

Objections::Subject Objections::quantity(const Quantity& declared) {
  return {declared.subject(), place_of(declared)};
}

Objections::Subject Objections::step(std::optional<NodeId> id, std::size_t output_number) const {
  const auto found = id ? model_nodes_.find(*id) : model_nodes_.end();
  if (found == model_nodes_.end()) return output(output_number);
  const auto& [owner, operation] = model_.origins[found->second];
  const Quantity* declared = model_.scenario.find(owner);
  if (declared == nullptr) return output(output_number);
  return {declared->is_output ? fmt::format("'{}' in the formula of '{}'", operation, owner) : declared->subject(),
          place_of(*declared)};
}

InputError Objections::refuse(const Subject& subject, const std::string& fault, double safe_count,
                              const char* option) {
  constexpr double kFewestWorthOffering = 1e4;
  std::string hint = "use --precision double, or auto to take single only where it is safe";
  if (safe_count >= kFewestWorthOffering) {
    const int exponent = static_cast<int>(std::log10(safe_count));
    hint += fmt::format(". It is safe with {} up to {:.0f}e{}", option,
                        std::floor(safe_count / std::pow(10, exponent)), exponent);
  }
  return InputError(fmt::format("single precision is not safe here: {} {}", subject.words, fault), hint,
                    subject.place);
}

std::string Objections::fault_in(Op op, const Twin& value) {
  if (is_stepped(op)) return kJump;
  const double size = std::abs(value.exact);
  if (size > std::numeric_limits<float>::max())
    return fmt::format("overflows: it reaches {:.3g}, and floats end at 3.4e38", value.exact);
  if (size > 0 && size < std::numeric_limits<float>::min())
    return fmt::format("underflows: it reaches {:.3g}, and floats lose their digits below 1.2e-38", value.exact);
  return fmt::format("loses its digits to cancellation or rounding: it gives {:.6g} in place of {:.6g}",
                     value.single, value.exact);
}

}  // namespace giveortake

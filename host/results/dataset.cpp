#include "host/results/dataset.hpp"

namespace giveortake {

const Variable* Dataset::find(std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found == variables.end() ? nullptr : &*found;
}

std::vector<std::size_t> Dataset::shape_of(const Variable& variable) const {
  std::vector<std::size_t> shape;
  for (const std::string& dimension : variable.dimensions) shape.push_back(dimensions[dimension]);
  return shape;
}

std::string Dataset::label(const std::string& dimension, std::size_t position) const {
  const Variable* coordinate = find(dimension);
  if (coordinate == nullptr) return std::to_string(position);
  if (const auto* levels = std::get_if<Reals>(&coordinate->values)) return key_text(levels->at(position));
  return std::get<Texts>(coordinate->values).at(position);
}

std::string Dataset::unit_of(const Variable& variable, std::size_t cell) const {
  const Variable* units = find(variable.unit_array);
  if (units == nullptr) return {};
  const auto& texts = std::get<Texts>(units->values);
  return texts.at(cell / (size_of(variable.values) / texts.size()));
}

}  // namespace giveortake

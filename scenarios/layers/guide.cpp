#include "scenarios/layers/guide.hpp"

#include <toml++/toml.h>

#include <sstream>

#include "base/invariant.hpp"

namespace giveortake {

std::string guide_as_json(std::string_view name) {
  const std::span<const BundledFile> files = guide_files();
  const auto file = std::ranges::find(files, name, &BundledFile::name);
  invariant(file != files.end(), "each guide is built in");
  std::ostringstream json;
  json << toml::json_formatter(toml::parse(file->text));
  return json.str();
}

const BatchGuide& batch_guide() {
  static const auto guide = read_guide<BatchGuide>("batch");
  return guide;
}

const CatalogueGuide& catalogue_guide() {
  static const auto guide = read_guide<CatalogueGuide>("catalogue");
  return guide;
}

const CheckGuide& check_guide() {
  static const auto guide = read_guide<CheckGuide>("check");
  return guide;
}

const LogsGuide& logs_guide() {
  static const auto guide = read_guide<LogsGuide>("logs");
  return guide;
}

const StatementGuide& statement_guide() {
  static const auto guide = read_guide<StatementGuide>("statement");
  return guide;
}

}  // namespace giveortake

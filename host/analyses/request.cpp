#include "host/analyses/request.hpp"

#include <fmt/format.h>

#include <charconv>

#include "base/lookup.hpp"

namespace giveortake {
namespace {

using Reader = void (*)(Request&, const Given&);

struct Declarations {
  std::vector<OptionHelp> all;
  Named<Reader> readers;

  void operator()(OptionHelp help, Reader read) { readers.emplace_back(all.emplace_back(help).name, read); }
};

const Declarations& declarations() {
  static const Declarations found = [] {
    Declarations add;
    declare_request_options(add);
    std::ranges::copy(Settings::declared(), std::back_inserter(add.all));
    return add;
  }();
  return found;
}

}  // namespace

const OptionHelp& option_named(const std::string& name) {
  return item_named(declarations().all, &OptionHelp::name, name, "there is no option");
}

void Request::give(const std::string& name, const Given& given) {
  const Reader* read = declarations().readers.find(name);
  if (read == nullptr) return settings.give(name, given);
  blaming(given.place, "", [&] { (*read)(*this, given); });
}

void Request::give(const std::string& name, const std::string& text, const Place& place) {
  give(name, Given::from_text(option_named(name).arity, text, place));
}

Document Request::scenario_in(const Given& given) const {
  return given.document ? *given.document : resolver.scenario(given.text());
}

int read_year(const Given& given) {
  if (const std::optional<int> year = as_year(given.text())) return *year;
  throw InputError("it takes a year, not " + quoted_text(given.text()), "write four digits, such as 2023");
}

ShardNumber read_shard_number(const Given& given) {
  const std::string& text = given.text();
  ShardNumber shard{0, 0};
  const char* end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, shard.number).ptr;
  const bool whole = slash != end && *slash == '/' && std::from_chars(slash + 1, end, shard.count).ptr == end;
  if (whole && shard.number >= 1 && shard.number <= shard.count && shard.count <= ShardNumber::kMost) return shard;
  throw InputError(quoted_text(text) + " is not a shard",
                   fmt::format("write I/N, as in 3/8, with I from 1 to N and N at most {}", ShardNumber::kMost));
}

Sharing read_sharing(const Given& given) {
  if (given.words.size() == 1 && (given.text() == "none" || given.text() == "all")) return {given.text() == "all"};
  return {false, given.words};
}

ColumnMapping read_column_mapping(const Given& given) {
  if (given.words.size() == 2)
    return {std::string(trimmed(given.words[0])), std::string(trimmed(given.words[1])), given.place};
  const std::string& text = given.text();
  const std::size_t equals = text.rfind('=');
  const Place place{given.place.origin + " " + text};
  if (equals == std::string::npos)
    throw InputError("there is no '='", "write HEADER=NAME, as in --column 'Model=name'", place);
  return read_column_mapping({{text.substr(0, equals), text.substr(equals + 1)}, place});
}

Assignment read_assignment(const Given& given) {
  if (given.words.size() == 2) return {given.words[0], given.words[1], given.place.origin};
  return given.text();
}

Statement read_statement(const Given& given) {
  const auto text = std::make_shared<std::string>(trimmed(given.text()));
  return {{*text, Place::within(given.place.origin, text, {0, text->size()})}};
}

std::string read_file_name(const Given& given) {
  if (given.text().empty()) throw InputError("the file name is empty", "give the path of a file");
  return given.text();
}

}  // namespace giveortake

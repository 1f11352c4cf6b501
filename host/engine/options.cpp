#include "host/engine/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/lookup.hpp"

namespace giveortake {
namespace {

struct Declared {
  OptionHelp help;
  std::function<void(const Given&, Options&)> read;
  std::function<void(const Options& from, Options& to)> copy;
  std::function<std::optional<std::string>(const Options&)> write;  // only if it is recorded
};

struct Declarations {
  std::vector<Declared> all;

  template <class Member, class Type>
  void operator()(OptionHelp help, Member Options::*member, const Type& type) {
    all.push_back({help, [=](const Given& given, Options& options) { options.*member = type.read(given); },
                   [=](const Options& from, Options& to) { to.*member = from.*member; }});
  }

  template <class Member, class Type>
  void recorded(OptionHelp help, Member Options::*member, const Type& type) {
    (*this)(help, member, type);
    all.back().write = [=](const Options& options) {
      const std::optional value = options.*member;
      return value ? std::optional(type.write(*value)) : std::nullopt;
    };
  }
};

const std::vector<Declared>& declarations() {
  static const std::vector<Declared> all = [] {
    Declarations add;
    Options::declare(add);
    return add.all;
  }();
  return all;
}

const Declared& declaration_of(const std::string& name) {
  return item_named(
      declarations(), [](const Declared& option) { return option.help.name; }, name, "there is no option");
}

std::string subject_of(const std::string& name, const Place& place) {
  return place.line > 0 ? "[run] " + name : "";
}

}  // namespace

std::vector<std::string> IndexKinds::names() const {
  std::vector<std::string> chosen;
  if (sobol) chosen.emplace_back("sobol");
  if (pairs) chosen.emplace_back("pairs");
  if (shapley) chosen.emplace_back("shapley");
  return chosen;
}

IndexKinds IndexKinds::read(const Given& given) {
  if (given.words.empty()) throw InputError("the list is empty", "write 'none' for no indices");
  IndexKinds wanted;
  const std::vector<std::string>& items = given.words;
  for (const std::string& item : items) {
    const std::string word = one_of(item, {"none", "sobol", "pairs", "shapley"});
    if (word == "none" && items.size() > 1)
      throw InputError("'none' cannot be combined with others", "give it alone, or leave it out");
    wanted.sobol |= word == "sobol" || word == "pairs";
    wanted.pairs |= word == "pairs";
    wanted.shapley |= word == "shapley";
  }
  return wanted;
}

std::string IndexKinds::write(IndexKinds kinds) {
  return kinds.names().empty() ? "none" : fmt::format("{}", fmt::join(kinds.names(), ","));
}

DeviceChoice DeviceChoice::read(const Given& given) {
  const std::string& text = given.text();
  const std::size_t colon = text.find(':');
  const std::string kind =
      one_of(lowercase(text) == "gpu" ? "cuda" : text.substr(0, colon), {"auto", "cpu", "cuda"});
  const bool has_detail = colon != std::string::npos;
  if (kind == "auto" && has_detail)
    throw InputError("'auto' takes nothing after it", "name GPUs as cuda:0 or cuda:0,1");
  if (kind == "auto") return {};
  if (kind == "cpu") return {.kind = DeviceChoice::Kind::kCpu, .simd = has_detail ? text.substr(colon + 1) : ""};
  DeviceChoice choice{.kind = DeviceChoice::Kind::kCuda};
  if (!has_detail) return choice;
  for (const std::string& item : comma_separated(text.substr(colon + 1))) {
    const auto index = static_cast<int>(WholeNumber{0, 1023}.read({{item}}));
    if (std::ranges::count(choice.gpus, index) > 0)
      throw InputError(fmt::format("GPU {} is named twice", index), "name each once, as in cuda:0,1");
    choice.gpus.push_back(index);
  }
  return choice;
}

Named<std::string> Options::recorded() const {
  Named<std::string> texts;
  for (const Declared& option : declarations()) {
    if (const auto text = option.write ? option.write(*this) : std::nullopt)
      texts.emplace_back(option.help.name, *text);
  }
  return texts;
}

std::vector<OptionHelp> Settings::declared() {
  std::vector<OptionHelp> all;
  for (const Declared& option : declarations()) all.push_back(option.help);
  return all;
}

void Settings::give(const std::string& name, const Given& given) {
  blaming(given.place, subject_of(name, given.place), [&] { declaration_of(name).read(given, values_); });
  texts_[name] = fmt::format("{}", fmt::join(given.words, ","));
}

void Settings::give(const std::string& name, const std::string& text, const Place& place) {
  const Arity arity = blaming(place, subject_of(name, place), [&] { return declaration_of(name).help.arity; });
  give(name, Given::from_text(arity, text, place));
}

void Settings::apply_to(Options& options) const {
  for (const auto& [name, text] : texts_) declaration_of(name).copy(values_, options);
}

Named<std::string> Settings::recorded() const {
  Named<std::string> texts;
  for (const auto& [name, text] : texts_) {
    if (declaration_of(name).write) texts.emplace_back(name, text);
  }
  return texts;
}

}  // namespace giveortake

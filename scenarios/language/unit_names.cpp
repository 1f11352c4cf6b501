#include "scenarios/language/unit_names.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "base/text.hpp"

namespace giveortake {
namespace {

struct Prefix {
  std::string_view symbol;
  std::string_view word;
  long double size;
};

constexpr Prefix kPrefixes[] = {
    {"q", "quecto", 1e-30L}, {"r", "ronto", 1e-27L}, {"y", "yocto", 1e-24L}, {"z", "zepto", 1e-21L},
    {"a", "atto", 1e-18L},   {"f", "femto", 1e-15L}, {"p", "pico", 1e-12L},  {"n", "nano", 1e-9L},
    {"u", "micro", 1e-6L},   {"m", "milli", 1e-3L},  {"c", "centi", 1e-2L},  {"d", "deci", 1e-1L},
    {"da", "deca", 1e1L},    {"h", "hecto", 1e2L},   {"k", "kilo", 1e3L},    {"M", "mega", 1e6L},
    {"G", "giga", 1e9L},     {"T", "tera", 1e12L},   {"P", "peta", 1e15L},   {"E", "exa", 1e18L},
    {"Z", "zetta", 1e21L},   {"Y", "yotta", 1e24L},  {"R", "ronna", 1e27L},  {"Q", "quetta", 1e30L}};

/// The least and the greatest prefix that a unit takes.
struct Reach {
  long double least = 1;
  long double greatest = 1;
};
constexpr Reach kNone;
constexpr Reach kAll{1e-30L, 1e30L};
constexpr Reach kLarge{1e3L, 1e30L};
constexpr Reach kCounting{1e3L, 1e18L};  // so that R$, the Brazilian real, is no ronnadollar

struct Definition {
  std::string_view symbol;
  long double size;
  std::string_view of;
  Reach prefixes;
  std::string_view words;  // in lower case; each may also take a plural s
};

/// The base units come first, one for each dimension. Each currency is one: an exchange rate is an assumption, so
/// it has to be an input. Customary sizes are exact by definition; a plain gallon is the US one.
constexpr Definition kUnits[] = {{"s", 1, "", kAll, "second, sec"},
                                 {"kg", 1, "", kNone, "kilogram, kilo, kg"},
                                 {"m", 1, "", kAll, "metre, meter"},
                                 {"K", 1, "", kAll, "kelvin"},
                                 {"A", 1, "", kAll, "ampere, amp"},
                                 {"mol", 1, "", kAll, "mole"},
                                 {"FLOP", 1, "", kLarge, "flop, floating point operation"},
                                 {"B", 1, "", kLarge, "byte"},
                                 {"token", 1, "", kCounting, "token, tok"},
                                 {"USD", 1, "", kCounting, "dollar, usd, us dollar"},
                                 {"EUR", 1, "", kCounting, "euro, eur"},
                                 {"GBP", 1, "", kCounting, "pound sterling, pounds sterling, british pound, gbp"},
                                 {"CNY", 1, "", kCounting, "yuan, chinese yuan, renminbi, rmb, cny"},
                                 {"JPY", 1, "", kCounting, "yen, japanese yen, jpy"},

                                 {"%", 0.01L, "1", kNone, "percent, percentage, pct"},
                                 {"ppm", 1e-6L, "1", kNone, ""},
                                 {"thousand", 1e3L, "1", kNone, "thousand"},
                                 {"million", 1e6L, "1", kNone, "million, mn"},
                                 {"billion", 1e9L, "1", kNone, "billion, bn"},
                                 {"trillion", 1e12L, "1", kNone, "trillion"},
                                 {"GPU", 1, "1", kNone, "gpu, chip, tpu, npu, accelerator, nvidia"},
                                 {"param", 1, "1", kNone, "parameter, param"},
                                 {"rad", 1, "1", kNone, "radian"},

                                 {"min", 60, "s", kNone, "minute, min"},
                                 {"h", 3600, "s", kNone, "hour, hr, gpuh, gpuhr, gpuhour"},
                                 {"d", 24, "h", kNone, "day"},
                                 {"week", 7, "d", kNone, "week, wk"},
                                 {"month", 730.5L, "h", kNone, "month, mo"},
                                 {"yr", 8766, "h", kNone, "year, yr, annum"},
                                 {"Hz", 1, "1/s", kAll, "hertz"},

                                 {"g", 1e-3L, "kg", kAll, "gram, gramme"},
                                 {"t", 1000, "kg", kLarge, "tonne, metric ton, metric tonne"},
                                 {"kt", 1000, "t", kNone, "kilotonne, kiloton, kton"},
                                 {"Mt", 1e6L, "t", kNone, "megatonne, megaton, mmt"},
                                 {"Gt", 1e9L, "t", kNone, "gigatonne, gigaton, gton"},
                                 {"lb", 0.45359237L, "kg", kNone, "lb"},
                                 {"oz", 0.0625L, "lb", kNone, "ounce"},
                                 {"short ton", 2000, "lb", kNone, "short ton, us ton"},
                                 {"long ton", 2240, "lb", kNone, "long ton, imperial ton"},

                                 {"ft", 0.3048L, "m", kNone, "foot, feet"},
                                 {"mile", 1609.344L, "m", kNone, "mile, mi"},
                                 {"acre", 43560, "ft^2", kNone, "acre"},
                                 {"L", 1e-3L, "m^3", kAll, "litre, liter"},
                                 {"l", 1, "L", kAll, "litre"},
                                 {"gal", 3.785411784L, "L", kCounting, "gallon, gal, us gallon, us gal"},
                                 {"imperial gallon", 4.54609L, "L", kNone, "imperial gallon, uk gallon, imp gal"},
                                 {"quart", 0.25L, "gal", kNone, "quart"},
                                 {"pint", 0.125L, "gal", kNone, "pint"},
                                 {"cup", 0.0625L, "gal", kNone, "cup"},
                                 {"fl oz", 1 / 128.0L, "gal", kNone, "fluid ounce, fl oz"},
                                 {"teaspoon", 1 / 768.0L, "gal", kNone, "teaspoon, tsp"},
                                 {"acre foot", 43560, "ft^3", kNone, "acre foot, acre feet, acre ft"},

                                 {"N", 1, "kg*m/s^2", kAll, "newton"},
                                 {"Pa", 1, "N/m^2", kAll, "pascal"},
                                 {"J", 1, "N*m", kAll, "joule"},
                                 {"W", 1, "J/s", kAll, "watt"},
                                 {"Wh", 1, "W*h", kAll, "watthour, whr"},
                                 {"V", 1, "W/A", kAll, "volt"},
                                 {"ohm", 1, "V/A", kAll, "ohm"},

                                 {"bit", 0.125L, "B", kLarge, "bit"},
                                 {"bps", 1, "bit/s", kLarge, ""},
                                 {"KiB", 0x1p10L, "B", kNone, "kibibyte"},
                                 {"MiB", 0x1p20L, "B", kNone, "mebibyte"},
                                 {"GiB", 0x1p30L, "B", kNone, "gibibyte"},
                                 {"TiB", 0x1p40L, "B", kNone, "tebibyte"},
                                 {"FLOPS", 1, "FLOP/s", kLarge, ""},
                                 {"PF", 1e15L, "FLOP/s", kNone, "pfs"},
                                 {"cent", 0.01L, "USD", kNone, "cent, us cent"},
                                 {"eurocent", 0.01L, "EUR", kNone, "eurocent, euro cent"},
                                 {"penny", 0.01L, "GBP", kNone, "penny, pence"}};

struct Ambiguity {
  std::string_view names;
  std::string_view meanings;
};

/// In use for two sizes, or a slip of the shift key from a billion times as much. These are never read.
constexpr Ambiguity kTwoSizes[] = {{"MT, mt, mT, mtonne, mtonnes, MTonne, MTonnes, mton, mtons", "t, Mt"},
                                   {"ton, tons, Ton, Tons, TON, TONS", "t, short ton"},
                                   {"tn", "t, short ton, trillion"},
                                   {"mWh, mWhr", "MWh, milliwatthour"},
                                   {"pWh, pWhr", "PWh, picowatthour"},
                                   {"hs", "h, hectosecond"},
                                   {"ds", "d, decisecond"},
                                   {"ys", "yr, yoctosecond"},
                                   {"KB, Kb, kb", "kB, KiB, kbit"},
                                   {"Mb, mb", "MB, Mbit"},
                                   {"Gb, gb", "GB, Gbit"},
                                   {"Tb, tb", "TB, Tbit"},
                                   {"Pb, pb", "PB, Pbit"}};

constexpr Ambiguity kTwoKinds[] = {{"pound, pounds", "lb, GBP"}, {"\u00A5", "JPY, CNY"}};

std::vector<std::string> items_of(std::string_view list) {
  return list.empty() ? std::vector<std::string>() : comma_separated(std::string(list));
}

using Meanings = std::map<std::string, std::vector<std::string>, std::less<>>;

Meanings meanings_in(std::span<const Ambiguity> table) {
  Meanings meanings;
  for (const Ambiguity& entry : table) {
    for (const std::string& name : items_of(entry.names)) meanings[name] = items_of(entry.meanings);
  }
  return meanings;
}

/// Every spelling of every unit.
struct Names {
  Meanings two_sizes = meanings_in(kTwoSizes);
  Meanings two_kinds = meanings_in(kTwoKinds);
  std::map<std::string, const Definition*, std::less<>> symbols;
  std::map<std::string, const Definition*, std::less<>> words;

  Names() {
    for (const Definition& unit : kUnits) {
      symbols.emplace(unit.symbol, &unit);
      for (const std::string& word : items_of(unit.words)) words.insert({{word, &unit}, {word + "s", &unit}});
    }
  }
};

const Names& names() {
  static const Names all;
  return all;
}

bool takes(const Definition& unit, const Prefix& prefix) {
  return unit.prefixes.least <= prefix.size && prefix.size <= unit.prefixes.greatest;
}

std::string first_word(const Definition& unit) {
  return std::string(unit.words.empty() ? unit.symbol : unit.words.substr(0, unit.words.find(',')));
}

UnitName plain(const Definition& unit, bool is_spelled) {
  const auto dimension = static_cast<std::size_t>(&unit - std::begin(kUnits));
  return {std::string(unit.symbol), unit.size, unit.of, dimension, is_spelled, first_word(unit)};
}

UnitName prefixed(const Prefix& prefix, const Definition& unit, bool is_spelled) {
  const std::string symbol = std::string(prefix.symbol).append(unit.symbol);
  const std::string in_words = std::string(prefix.word) + first_word(unit);
  return {
      names().two_sizes.contains(symbol) ? in_words : symbol, prefix.size, unit.symbol, 0, is_spelled, in_words};
}

template <class Index>
const Definition* entry(const Index& index, std::string_view name) {
  const auto found = index.find(name);
  return found == index.end() ? nullptr : found->second;
}

/// Calls `use(prefix, name, unit)` for each name in the index, with each prefix that its unit takes.
template <class Use>
void for_each_prefixed(const auto& index, Use use) {
  for (const auto& [name, unit] : index) {
    for (const Prefix& prefix : kPrefixes) {
      if (takes(*unit, prefix)) use(prefix, name, *unit);
    }
  }
}

/// Not both ml and mL.
void add_once(std::vector<std::string>& symbols, const std::string& symbol) {
  const auto in_words = [](const std::string& name) { return find_unit(name).value().in_words; };
  if (std::ranges::count(symbols, in_words(symbol), in_words) == 0) symbols.push_back(symbol);
}

}  // namespace

std::optional<UnitName> find_unit(std::string_view name) {
  const Names& all = names();
  if (all.two_sizes.contains(name)) return std::nullopt;
  if (const Definition* unit = entry(all.symbols, name)) return plain(*unit, false);
  for (const Prefix& prefix : kPrefixes) {
    const Definition* unit =
        name.starts_with(prefix.symbol) ? entry(all.symbols, name.substr(prefix.symbol.size())) : nullptr;
    if (unit != nullptr && takes(*unit, prefix)) return prefixed(prefix, *unit, false);
  }
  const std::string word = lowercase(name);
  if (const Definition* unit = entry(all.words, word)) return plain(*unit, true);
  for (const Prefix& prefix : kPrefixes) {
    // A prefix's symbol keeps its case before a word too: Mtokens, msec.
    for (const std::size_t length : {word.starts_with(prefix.word) ? prefix.word.size() : 0,
                                     name.starts_with(prefix.symbol) ? prefix.symbol.size() : 0}) {
      const Definition* unit =
          length > 0 ? entry(all.words, trimmed(std::string_view(word).substr(length))) : nullptr;
      const bool touches = length > prefix.symbol.size() || word[length] != ' ';
      // The m of mwatts may be mega, as a word's case says nothing.
      const bool is_clear =
          length > prefix.symbol.size() || prefix.size > 1 || (unit != nullptr && unit->symbol == "s");
      if (unit != nullptr && touches && is_clear && takes(*unit, prefix)) return prefixed(prefix, *unit, true);
    }
  }
  return std::nullopt;
}

std::vector<std::string> kinds_meant_by(std::string_view name) {
  const auto found = names().two_kinds.find(lowercase(name));
  return found == names().two_kinds.end() ? std::vector<std::string>() : found->second;
}

std::vector<std::string> units_in_another_case(std::string_view name) {
  const Names& all = names();
  if (const auto found = all.two_sizes.find(name); found != all.two_sizes.end()) return found->second;
  const std::string typed = lowercase(name);
  std::vector<std::string> near;
  for (const auto& [known, meanings] : all.two_sizes) {
    if (lowercase(known) != typed) continue;
    for (const std::string& meaning : meanings) add_once(near, meaning);
  }
  for (const auto& [symbol, unit] : all.symbols) {
    if (lowercase(symbol) == typed) add_once(near, symbol);
  }
  for_each_prefixed(all.symbols, [&](const Prefix& prefix, const std::string& symbol, const Definition& unit) {
    if (lowercase(std::string(prefix.symbol) + symbol) == typed)
      add_once(near, prefixed(prefix, unit, false).symbol);
  });

  return near;
}

std::vector<std::string> units_near(std::string_view name) {
  const Names& all = names();
  const std::string typed = lowercase(name);
  std::vector<std::string> near = units_in_another_case(name);
  constexpr std::size_t kShortestMended = 5;  // a shorter word is near too many others
  if (typed.size() < kShortestMended || !near.empty()) return near;
  const auto is_slip_for = [&](const std::string& word) {
    return word.size() <= typed.size() + 1 && typed.size() <= word.size() + 1 && edit_distance(typed, word) == 1;
  };
  for (const auto& [word, unit] : all.words) {
    // A letter too many may be a prefix gone wrong.
    const bool may_be_prefixed =
        typed.size() > word.size() && (unit->prefixes.greatest > 1 || typed.ends_with(word));
    if (is_slip_for(word) && may_be_prefixed) return {};
    if (is_slip_for(word)) add_once(near, first_word(*unit));
  }
  for (const auto& [known, meanings] : all.two_sizes) {
    if (!is_slip_for(lowercase(known)) || typed.ends_with(lowercase(known))) continue;
    for (const std::string& meaning : meanings) add_once(near, meaning);
  }
  for_each_prefixed(all.words, [&](const Prefix& prefix, const std::string& word, const Definition& unit) {
    if (is_slip_for(std::string(prefix.word) + word)) add_once(near, prefixed(prefix, unit, true).in_words);
  });
  return near;
}

bool is_machine(std::string_view name) {
  std::string word = lowercase(name);
  if (word.ends_with('s')) word.pop_back();
  return std::ranges::count(std::array{"node", "core", "cpu", "vcpu", "server", "instance", "pod"}, word) > 0;
}

/// Machines of many chips have other shapes: NVL72, DGX1, P4d, H100x8.
bool is_chip_model(std::string_view name) {
  if (name.starts_with("TPU")) name.remove_prefix(3);
  const std::size_t digits = name.find_first_of("0123456789");
  if (digits == 0 || digits == std::string_view::npos) return false;
  const std::size_t end = std::min(name.find_first_not_of("0123456789", digits), name.size());
  const std::string_view series = name.substr(0, digits);
  const std::string_view suffix = name.substr(end);
  if (suffix.size() > 3 || std::ranges::any_of(suffix, is_digit)) return false;
  const bool is_in_capitals = std::ranges::all_of(series, [](char c) { return c >= 'A' && c <= 'Z'; });
  return series == "v" || series == "RTX" || name == "T4" || name == "L4" ||
         (is_in_capitals && series.size() <= 2 && end - digits >= 2);
}

std::string without_substance(std::string text) {
  constexpr std::string_view kSubstances[] = {"eqco2",          "co2", "co^2", "c02", "carbon dioxide",
                                              "carbon-dioxide", "h2o", "water"};
  constexpr std::string_view kEquivalent[] = {"equivalents", "equivalent", "equiv", "eq", "e", "(eq)", "(e)"};
  for (const std::string_view substance : kSubstances) {
    while (true) {
      const std::string lower = lowercase(text);
      std::size_t begin = lower.find(substance);
      if (begin == std::string::npos) break;
      std::size_t end = begin + substance.size();
      const std::size_t next = std::min(lower.find_first_not_of(" -.", end), lower.size());
      for (const std::string_view word : kEquivalent) {
        if (lower.compare(next, word.size(), word) != 0 || is_letter(lower[next + word.size()])) continue;
        end = next + word.size() + (lower[next + word.size()] == '.' ? 1 : 0);
        break;
      }
      for (const std::string_view before : {" of ", "-"}) {
        if (std::string_view(lower).substr(0, begin).ends_with(before)) begin -= before.size();
      }
      if (begin > 0 && lower[begin - 1] == '(' && lower[end] == ')') --begin, ++end;
      text.replace(begin, end - begin, " ");
    }
  }
  return text;
}

}  // namespace giveortake

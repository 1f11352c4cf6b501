#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace giveortake {

/// A file built into the program, as those under scenarios/catalogue/ are.
struct BundledFile {
  std::string_view name;  // its path there, less ".toml"
  std::string_view text;
};

/// The catalogue, in order of name.
std::span<const BundledFile> bundled_files();

struct CatalogueValue {
  std::string input;
  std::string value;
  std::string unit;
  std::string basis;
  std::string date;
  std::string source;
  std::string about;

  static void declare(auto& add) {
    add(&CatalogueValue::input, "input");
    add(&CatalogueValue::value, "value");
    add(&CatalogueValue::unit, "unit");
    add(&CatalogueValue::basis, "basis");
    add(&CatalogueValue::date, "date");
    add(&CatalogueValue::source, "source");
    add(&CatalogueValue::about, "about");
  }
};

struct CatalogueEntry {
  std::string name;
  std::string title;
  std::string developer;  // only a published run has one
  std::vector<std::string> aliases;
  std::vector<std::uint64_t> years;    // that can follow its name, after an @
  std::vector<CatalogueValue> values;  // those that its own file gives, in every year

  static void declare(auto& add) {
    add(&CatalogueEntry::name, "name");
    add(&CatalogueEntry::title, "title");
    add(&CatalogueEntry::developer, "developer");
    add(&CatalogueEntry::aliases, "aliases");
    add(&CatalogueEntry::years, "years");
    add(&CatalogueEntry::values, "values");
  }
};

/// The entries with `word` in their name, title, developer or aliases, ignoring case and punctuation.
std::vector<CatalogueEntry> search_catalogue(std::string_view word = {});

/// By name or alias, ignoring case and punctuation; null if there is none.
const BundledFile* find_bundled(std::string_view name);

}  // namespace giveortake

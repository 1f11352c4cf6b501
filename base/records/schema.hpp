// A record is a plain struct that declares each of its fields once:
//
//     static void declare(auto& add) { add(&Output::mean, "mean", Measure::kAmount, "mean"); }
//
// Its JSON, its labelled arrays and the checks of `verify` all follow from that. Users' scripts and files depend on
// the keys and the arrays' names, so add to them but never rename.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "base/records/keyed.hpp"

namespace giveortake {

enum class Measure {
  kNote,    // words and circumstances, which may differ when it is run again
  kLabel,   // words and flags that may not
  kAmount,  // in the unit that the nearest field called `unit` gives
  kNumber,  // with no unit: a share, a ratio or an index
  kCount,   // of samples
};

struct Schema;

/// An object of a type that is known only by its schema.
struct Ref {
  const Schema* schema;
  void* data;

  template <class T>
  [[nodiscard]] T& as() const {
    return *static_cast<T*>(data);
  }
};

using UseRef = std::function<void(Ref)>;

/// What it leaves unsaid, it takes from the field that holds its record.
struct Field {
  const char* key;
  std::optional<Measure> measure;
  const char* meaning;
  const Schema* schema;
  std::function<void(void* record, const UseRef&)> visit;
  bool is_derived = false;  // computed for the arrays, and never read back

  const char* array = nullptr;
  const char* dimension = nullptr;
  const char* second_dimension = nullptr;
  bool is_printed = true;
  bool is_always_stored = false;
  bool is_from_bins = false;
  bool is_verified = true;

  /// Each list and map needs a dimension, which others may share.
  Field& along(const char* name) { return set(dimension, name); }
  /// For a map by pairs: a symmetric matrix, whose second dimension has the labels of the first.
  Field& along(const char* first, const char* second) { return along(first).set(second_dimension, second); }
  /// In place of the keys from the root down, joined by underscores.
  Field& named(const char* name) { return set(array, name); }
  /// Its key is no part of the name.
  Field& unnamed() { return set(array, ""); }
  /// Stored, but left out of the JSON.
  Field& unprinted() { return set(is_printed, false); }
  /// Its arrays are there even if nothing has it.
  Field& always() { return set(is_always_stored, true); }
  /// Read from bins, so a sample that is rounded into the next one moves it.
  Field& from_bins() { return set(is_from_bins, true); }
  /// Running the stored scenario again does not give it.
  Field& unverified() { return set(is_verified, false); }

 private:
  template <class T>
  Field& set(T& member, T value) {
    member = value;
    return *this;
  }
};

struct Schema {
  enum class Kind { kReal, kInteger, kFlag, kText, kRecord, kOptional, kList, kRows, kByName, kByLevel, kByPair };
  using UseItem = std::function<void(const std::string& key, Ref item)>;

  Kind kind;
  std::vector<Field> fields;

  // Of a collection: every kind from kOptional on. Only the last three have keys.
  const Schema* item = nullptr;
  std::size_t (*size)(void* data) = nullptr;
  void (*clear)(void* data) = nullptr;
  void (*visit)(void* data, std::size_t position, const UseItem& use) = nullptr;
  void (*append)(void* data, const std::string& key, const UseRef& fill) = nullptr;

  [[nodiscard]] bool has_keys() const { return kind >= Kind::kByName; }
};

template <class T>
const Schema& schema_of();

/// Only what reads into it may change it.
template <class T>
Ref ref_to(const T& object) {
  return {&schema_of<T>(), const_cast<T*>(&object)};
}

inline void for_each_item(Ref collection, const Schema::UseItem& use) {
  for (std::size_t i = 0, size = collection.schema->size(collection.data); i < size; ++i)
    collection.schema->visit(collection.data, i, use);
}

/// What `declare` is given. It takes a data member, or a member function for a derived field.
template <class Record>
struct FieldAdder {
  std::vector<Field>& fields;

  template <class Member>
  Field& operator()(Member member, const char* key, std::optional<Measure> measure = {},
                    const char* meaning = nullptr) {
    using Value = std::remove_cvref_t<std::invoke_result_t<Member, Record&>>;
    const auto visit = [member](void* record, const UseRef& use) {
      use(ref_to(std::invoke(member, *static_cast<Record*>(record))));
    };
    return fields.emplace_back(
        Field{key, measure, meaning, &schema_of<Value>(), visit, std::is_member_function_pointer_v<Member>});
  }
};

// How each type is described.

inline Schema describe(const double* /*type*/) { return {Schema::Kind::kReal}; }
inline Schema describe(const std::uint64_t* /*type*/) { return {Schema::Kind::kInteger}; }
inline Schema describe(const bool* /*type*/) { return {Schema::Kind::kFlag}; }
inline Schema describe(const std::string* /*type*/) { return {Schema::Kind::kText}; }

template <class Record>
Schema describe(const Record* /*type*/) {
  Schema schema{Schema::Kind::kRecord};
  FieldAdder<Record> add{schema.fields};
  Record::declare(add);
  return schema;
}

template <class T>
Schema describe(const std::optional<T>* /*type*/) {
  using Maybe = std::optional<T>;
  return {.kind = Schema::Kind::kOptional,
          .item = &schema_of<T>(),
          .size = [](void* data) -> std::size_t { return static_cast<Maybe*>(data)->has_value() ? 1 : 0; },
          .clear = [](void* data) { static_cast<Maybe*>(data)->reset(); },
          .visit = [](void* data, std::size_t,
                      const Schema::UseItem& use) { use({}, ref_to(**static_cast<Maybe*>(data))); },
          .append = [](void* data, const std::string&,
                       const UseRef& fill) { fill(ref_to(static_cast<Maybe*>(data)->emplace())); }};
}

/// For a std::vector, or anything else that has size(), clear(), at() and push_back().
template <class List, class T>
Schema describe_list(Schema::Kind kind) {
  return {.kind = kind,
          .item = &schema_of<T>(),
          .size = [](void* data) { return static_cast<List*>(data)->size(); },
          .clear = [](void* data) { static_cast<List*>(data)->clear(); },
          .visit = [](void* data, std::size_t position,
                      const Schema::UseItem& use) { use({}, ref_to(static_cast<List*>(data)->at(position))); },
          .append =
              [](void* data, const std::string&, const UseRef& fill) {
                T item{};
                fill(ref_to(item));
                static_cast<List*>(data)->push_back(std::move(item));
              }};
}

template <class T>
Schema describe(const std::vector<T>* /*type*/) {
  return describe_list<std::vector<T>, T>(Schema::Kind::kList);
}

template <class Key, class T>
Schema describe(const Keyed<Key, T>* /*type*/) {
  using Map = Keyed<Key, T>;
  Schema::Kind kind = Schema::Kind::kByName;
  if (std::is_same_v<Key, double>) kind = Schema::Kind::kByLevel;
  if (std::is_same_v<Key, NamePair>) kind = Schema::Kind::kByPair;
  return {.kind = kind,
          .item = &schema_of<T>(),
          .size = [](void* data) { return static_cast<Map*>(data)->size(); },
          .clear = [](void* data) { static_cast<Map*>(data)->clear(); },
          .visit =
              [](void* data, std::size_t position, const Schema::UseItem& use) {
                const auto& entry = static_cast<Map*>(data)->at(position);
                use(key_text(entry.first), ref_to(entry.second));
              },
          .append =
              [](void* data, const std::string& key, const UseRef& fill) {
                auto& entry = static_cast<Map*>(data)->emplace_back();
                read_key(key, entry.first);
                fill(ref_to(entry.second));
              }};
}

template <class T>
const Schema& schema_of() {
  static const Schema schema = describe(static_cast<const T*>(nullptr));
  return schema;
}

}  // namespace giveortake

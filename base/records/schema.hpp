// A record is a plain struct that declares each of its fields once, with what there is to know of it:
//
//     FIELD(double, mean, kAmount, "mean") = kNaN;
//
// Its JSON, its labelled arrays and the checks of `verify` all follow from that. Users' scripts and files depend on
// the names of the fields and of their arrays, so add to them but never rename.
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

/// What may be said of a field, beside its Measure and its meaning.
namespace field_traits {
using enum Measure;

/// Each list and map needs a dimension, which others may share. A map by pairs with two is a symmetric matrix.
struct Along {
  const char* first = nullptr;
  const char* second = nullptr;
};
/// Its array's name, in place of the keys from the root down joined by underscores. If empty, its key is left out.
struct StoredAs {
  const char* name = nullptr;
};
/// Its key, in place of the member's name.
struct KeyedAs {
  const char* name;
};
enum Flag : unsigned {
  kUnprinted = 1,   // stored, but left out of the JSON
  kAlways = 2,      // its arrays are there even if nothing has it
  kFromBins = 4,    // a sample that is rounded into the next bin moves it
  kUnverified = 8,  // running the stored scenario again does not give it, or older files lack it
  kDerived = 16,    // computed for the arrays, and never read back
};
}  // namespace field_traits

/// What it leaves unsaid, it takes from the field that holds its record.
struct Field {
  const char* key;
  const Schema* schema;
  std::function<void(void* record, const UseRef&)> visit;
  std::optional<Measure> measure;
  const char* meaning = nullptr;
  field_traits::Along dimensions;
  field_traits::StoredAs array;
  unsigned flags = 0;

  [[nodiscard]] bool is(field_traits::Flag flag) const { return (flags & flag) != 0; }

  void set(Measure given) { measure = given; }
  void set(const char* given) { meaning = given; }
  void set(field_traits::Along given) { dimensions = given; }
  void set(field_traits::StoredAs given) { array = given; }
  void set(field_traits::KeyedAs given) { key = given.name; }
  void set(field_traits::Flag given) { flags |= given; }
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

// Each FIELD adds an overload of `declare` that takes its own Line. A Line converts to any earlier one, so a call
// finds the last field up to that line, which first declares those before it.
template <int kNumber>
struct Line : Line<kNumber - 1> {};
template <>
struct Line<0> {};
inline constexpr int kLastLine = 300;

/// Describes a member function's result as if it were a field.
#define DERIVED_FIELD(name, ...)                                     \
  static_assert(__LINE__ <= kLastLine);                              \
  template <class Owner>                                             \
  static void declare(Line<__LINE__> line, FieldAdder<Owner>& add) { \
    using namespace field_traits;                                    \
    add.field(line, &Owner::name, #name __VA_OPT__(, ) __VA_ARGS__); \
  }
#define FIELD(Type, name, ...) DERIVED_FIELD(name, __VA_ARGS__) Type name

template <class Owner>
struct FieldAdder {
  std::vector<Field>& fields;

  /// A record that extends another names it as its `Base`, whose fields come first.
  template <int kLine>
  void fields_up_to() {
    if constexpr (requires { Owner::declare(Line<kLine>(), *this); }) {
      Owner::declare(Line<kLine>(), *this);
    } else if constexpr (requires { typename Owner::Base; }) {
      for (Field field : schema_of<typename Owner::Base>().fields) {
        field.visit = [visit = field.visit](void* record, const UseRef& use) {
          visit(static_cast<typename Owner::Base*>(static_cast<Owner*>(record)), use);
        };
        fields.push_back(field);
      }
    }
  }

  template <int kLine, class Member>
  void field(Line<kLine> /*line*/, Member member, const char* key, auto... traits) {
    fields_up_to<kLine - 1>();
    const auto visit = [member](void* record, const UseRef& use) {
      use(ref_to(std::invoke(member, *static_cast<Owner*>(record))));
    };
    fields.push_back({key, &schema_of<std::remove_cvref_t<std::invoke_result_t<Member, Owner&>>>(), visit});
    if (std::is_member_function_pointer_v<Member>) fields.back().set(field_traits::kDerived);
    (fields.back().set(traits), ...);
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
  FieldAdder<Record>{schema.fields}.template fields_up_to<kLastLine>();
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

#include "base/records/json.hpp"

#include <limits>
#include <nlohmann/json.hpp>

namespace giveortake {
namespace {

using Json = nlohmann::ordered_json;
using Kind = Schema::Kind;

std::string spelled(const Json& scalar) { return scalar.dump(-1, ' ', true, Json::error_handler_t::replace); }

Json scalar_of(Ref value) {
  switch (value.schema->kind) {
    case Kind::kReal:
      return value.as<double>();
    case Kind::kInteger:
      return value.as<std::uint64_t>();
    case Kind::kFlag:
      return value.as<bool>();
    case Kind::kText:
      return value.as<std::string>();
    default:
      return {};
  }
}

void decode(const Json& json, Ref into) {
  const Schema& schema = *into.schema;
  const auto append = [&](const std::string& key, const Json& item) {
    schema.append(into.data, key, [&](Ref added) { decode(item, added); });
  };
  if (schema.item != nullptr) schema.clear(into.data);
  switch (schema.kind) {
    case Kind::kReal:
      into.as<double>() = json.is_null() ? std::numeric_limits<double>::quiet_NaN() : json.get<double>();
      break;
    case Kind::kInteger:
      json.get_to(into.as<std::uint64_t>());
      break;
    case Kind::kFlag:
      json.get_to(into.as<bool>());
      break;
    case Kind::kText:
      json.get_to(into.as<std::string>());
      break;
    case Kind::kRecord:
      for (const Field& field : schema.fields) {
        if (!field.is(field_traits::kDerived) && json.contains(field.key))
          field.visit(into.data, [&](Ref member) { decode(json[field.key], member); });
      }
      break;
    case Kind::kOptional:
      if (!json.is_null()) append({}, json);
      break;
    case Kind::kList:
    case Kind::kRows:
      for (const Json& item : json.get_ref<const Json::array_t&>()) append({}, item);
      break;
    default:
      for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) append(key, item);
  }
}

}  // namespace

void JsonWriter::break_line() {
  if (style_ == Style::kPrinted) pending_.append("\n").append(2 * depth_, ' ');
}

void JsonWriter::start_item() {
  if (std::exchange(follows_key_, false) || depth_ == 0) return;
  if (!std::exchange(is_first_, false)) pending_ += ',';
  break_line();
}

void JsonWriter::enclose(char opener, char closer, const std::function<void()>& write_inside) {
  constexpr std::size_t kPieceBytes = 1 << 16;
  start_item();
  pending_ += opener;
  ++depth_;
  is_first_ = true;
  write_inside();
  --depth_;
  if (!std::exchange(is_first_, false)) break_line();
  pending_ += closer;
  if (depth_ == 0 || pending_.size() > kPieceBytes) sink_(std::exchange(pending_, {}));
}

void JsonWriter::object(const std::function<void()>& write_members) { enclose('{', '}', write_members); }
void JsonWriter::list(const std::function<void()>& write_items) { enclose('[', ']', write_items); }

JsonWriter& JsonWriter::key(const std::string& name) {
  start_item();
  pending_ += spelled(name) + (style_ == Style::kPrinted ? ": " : ":");
  follows_key_ = true;
  return *this;
}

void JsonWriter::members(Ref record, const std::function<bool(std::string_view)>& is_wanted) {
  for (const Field& field : record.schema->fields) {
    const bool is_hidden = field.is(field_traits::kUnprinted) && style_ != Style::kWhole;
    if (field.is(field_traits::kDerived) || is_hidden || (is_wanted && !is_wanted(field.key))) continue;
    field.visit(record.data, [&](Ref member) { key(field.key).value(member); });
  }
}

void JsonWriter::value(Ref value) {
  const Schema& schema = *value.schema;
  const auto items = [&] {
    for_each_item(value,
                  [&](const std::string& name, Ref item) { (schema.has_keys() ? key(name) : *this).value(item); });
  };
  if (schema.kind == Kind::kRecord) return object([&] { members(value); });
  if (schema.has_keys()) return object(items);
  if (schema.kind == Kind::kList || schema.kind == Kind::kRows) return list(items);
  if (schema.kind == Kind::kOptional && schema.size(value.data) > 0) return items();
  start_item();
  pending_ += spelled(scalar_of(value));
}

void read_json(std::string_view text, Ref record) {
  constexpr int kDeepest = 16;  // no record goes as deep, and a damaged file could exhaust the stack
  try {
    decode(Json::parse(text, [](int depth, Json::parse_event_t, Json&) { return depth <= kDeepest; }), record);
  } catch (const Json::exception& error) {
    throw std::out_of_range(error.what());
  }
}

}  // namespace giveortake

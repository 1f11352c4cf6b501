#include "base/records/spool.hpp"

namespace giveortake {
namespace {

using Kind = Schema::Kind;

std::size_t bytes_of_scalar(Kind kind) { return kind == Kind::kFlag ? sizeof(bool) : sizeof(std::uint64_t); }

}  // namespace

void pack(Ref record, std::string& bytes) {
  const Schema& schema = *record.schema;
  if (schema.kind == Kind::kText) {
    pack(ref_to<std::uint64_t>(record.as<std::string>().size()), bytes);
    bytes += record.as<std::string>();
  } else if (schema.kind == Kind::kRecord) {
    for (const Field& field : schema.fields) {
      if (!field.is(field_traits::kDerived)) field.visit(record.data, [&](Ref member) { pack(member, bytes); });
    }
  } else if (schema.item != nullptr) {
    pack(ref_to<std::uint64_t>(schema.size(record.data)), bytes);
    for_each_item(record, [&](const std::string& key, Ref item) {
      if (schema.has_keys()) pack(ref_to(key), bytes);
      pack(item, bytes);
    });
  } else {
    bytes.append(static_cast<const char*>(record.data), bytes_of_scalar(schema.kind));
  }
}

void unpack(std::string_view& bytes, Ref record) {
  const Schema& schema = *record.schema;
  std::uint64_t count = 0;
  if (schema.kind == Kind::kText) {
    unpack(bytes, ref_to(count));
    record.as<std::string>() = bytes.substr(0, count);
    bytes.remove_prefix(count);
  } else if (schema.kind == Kind::kRecord) {
    for (const Field& field : schema.fields) {
      if (!field.is(field_traits::kDerived)) field.visit(record.data, [&](Ref member) { unpack(bytes, member); });
    }
  } else if (schema.item != nullptr) {
    schema.clear(record.data);
    std::string key;
    for (unpack(bytes, ref_to(count)); count > 0; --count) {
      if (schema.has_keys()) unpack(bytes, ref_to(key));
      schema.append(record.data, key, [&](Ref item) { unpack(bytes, item); });
    }
  } else {
    bytes.remove_prefix(bytes.copy(static_cast<char*>(record.data), bytes_of_scalar(schema.kind)));
  }
}

}  // namespace giveortake

#pragma once

#include "base/records/schema.hpp"
#include "base/sink.hpp"

namespace giveortake {

/// Writes records as it meets them. The text is ASCII, so it is safe on any terminal, and doubles read back
/// exactly. What is not finite is null.
class JsonWriter {
 public:
  enum class Style {
    kPrinted,
    kOneLine,
    kWhole,  // one line, with the unprinted fields too
  };

  JsonWriter(Sink sink, Style style) : sink_(std::move(sink)), style_(style) {}

  void value(Ref value);

  // For a shape that is not that of one record.
  void object(const std::function<void()>& write_members);
  void list(const std::function<void()>& write_items);
  JsonWriter& key(const std::string& name);
  /// Within an object: the record's fields, or those that `is_wanted` by their keys.
  void members(Ref record, const std::function<bool(std::string_view)>& is_wanted = {});

 private:
  void start_item();
  void break_line();
  void enclose(char opener, char closer, const std::function<void()>& write_inside);

  Sink sink_;
  Style style_;
  std::string pending_;
  std::size_t depth_ = 0;
  bool is_first_ = true;
  bool follows_key_ = false;
};

/// Keys that the text lacks leave their fields as they were. Throws std::out_of_range if it is no such record.
void read_json(std::string_view text, Ref record);

template <class Record>
std::string to_json(const Record& record, JsonWriter::Style style = JsonWriter::Style::kPrinted) {
  return collected([&](const Sink& sink) { JsonWriter(sink, style).value(ref_to(record)); });
}

template <class Record>
Record from_json(std::string_view text) {
  Record record;
  read_json(text, ref_to(record));
  return record;
}

}  // namespace giveortake

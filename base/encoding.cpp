#include "base/encoding.hpp"

#include <iconv.h>

#include <boost/locale/utf.hpp>
#include <cstdint>
#include <cstring>
#include <optional>

#include "base/input_error.hpp"

namespace giveortake {
namespace {

namespace utf = boost::locale::utf;

std::optional<std::string> converted(std::string& bytes, const char* encoding) {
  constexpr std::size_t kMostGrowth = 3;  // a byte of Windows-1252, such as its euro sign, can take three
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(kMostGrowth * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

constexpr std::ptrdiff_t kWord = sizeof(std::uint64_t);

/// Decoding each byte would be a quarter of the time that a long log takes.
bool is_ascii_word(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, kWord);
  return (word & 0x8080'8080'8080'8080) == 0;
}

bool is_utf8(std::string_view bytes) {
  for (const char *at = bytes.data(), *end = at + bytes.size(); at != end;) {
    if (end - at >= kWord && is_ascii_word(at)) {
      at += kWord;
    } else if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, end))) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::string decoded(std::string bytes) {
  const bool little_endian = bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[0] != 0 && bytes[1] == 0);
  const bool big_endian = bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == 0 && bytes[1] != 0);
  std::optional<std::string> text;
  if (little_endian || big_endian) {
    text = converted(bytes, little_endian ? "UTF-16LE" : "UTF-16BE");
  } else {
    text = is_utf8(bytes) ? std::move(bytes) : converted(bytes, "WINDOWS-1252");
  }
  if (!text || text->find('\0') != std::string::npos)
    throw InputError("this is not a text file", "save it as UTF-8 text");
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  while (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
  return std::move(*text);
}

void for_each_character(std::string_view text, const std::function<void(char32_t, std::string_view)>& use) {
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const char* start = at;
    const utf::code_point character = utf::utf_traits<char>::decode(at, end);
    if (utf::is_valid_codepoint(character)) {
      use(character, {start, at});
    } else {
      at = start + 1;
      use(U'\uFFFD', "\uFFFD");
    }
  }
}

std::string well_formed(std::string_view text) {
  if (is_utf8(text) && text.find('\0') == std::string_view::npos) return std::string(text);
  std::string mended;
  for_each_character(
      text, [&](char32_t character, std::string_view bytes) { mended += character == 0 ? "\uFFFD" : bytes; });
  return mended;
}

bool is_terminal_command(char32_t character) {
  const auto between = [&](char32_t first, char32_t last) { return first <= character && character <= last; };
  return character < ' ' || between(0x7F, 0x9F) || between(0x202A, 0x202E) || between(0x2066, 0x2069);
}

std::string printable(std::string_view text) {
  std::string safe;
  for_each_character(text, [&](char32_t character, std::string_view bytes) {
    const bool is_space = character == '\n' || character == '\t' || character == '\r';
    const bool breaks_xml = character == 0xFFFE || character == 0xFFFF;
    safe += is_space ? " " : (is_terminal_command(character) || breaks_xml ? "\uFFFD" : bytes);
  });
  return safe;
}

}  // namespace giveortake

#include "base/json_lines.h"

#include <rapidjson/writer.h>

#include <cmath>
#include <cstdint>

#include "base/json_bytes.h"
#include "base/text.h"

namespace spent {
namespace {

/// RapidJSON's output stream concept, over memory that is known to be large enough.
struct Cursor {
  using Ch = char;
  void Put(char c) { *at++ = c; }
  void Flush() {}

  char* at;
};

/// Whether the copy can stand between JSON's quotes as it is.
bool copy_if_plain(std::string_view text, char* to) {
  bool special = false;
  for (const char c : text) {
    special |= kIsSpecialInJson[static_cast<unsigned char>(c)];
    *to++ = c;
  }
  return !special;
}

}  // namespace

void JsonLines::text(std::string_view text) {
  char* const start = room(text.size() + 3);
  if (!copy_if_plain(text, start + 1)) return escaped(text);
  start[0] = start[text.size() + 1] = '"';
  start[text.size() + 2] = ',';
  size_ += text.size() + 3;
}

void JsonLines::number(double value) {
  if (std::abs(value) < 0x1p63 && value == static_cast<double>(static_cast<std::int64_t>(value))) {
    return number(static_cast<std::int64_t>(value));  // Several times quicker.
  }
  std::array<char, 400> digits;  // Enough for any double.
  const char* const end = std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr;
  put({digits.data(), end}).put(",");
}

void JsonLines::escaped(std::string_view text) {
  std::string mended;
  if (!is_utf8(text)) text = mended = to_utf8(text);
  constexpr std::size_t kLongestEscape = 6;
  Cursor cursor{room(text.size() * kLongestEscape + 2)};
  rapidjson::Writer<Cursor>(cursor).String(text.data(), static_cast<rapidjson::SizeType>(text.size()));
  size_ = static_cast<std::size_t>(cursor.at - bytes_.data());
  put(",");
}

void JsonLines::grow(std::size_t size) { bytes_.resize(size_ + size_ / 2 + size); }

}  // namespace spent

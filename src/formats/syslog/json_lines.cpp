#include "formats/syslog/json_lines.h"

#include <rapidjson/writer.h>

#include <array>
#include <cmath>

#include "base/text.h"

namespace spent::formats::syslog {
namespace {

/// RapidJSON's output stream concept, over memory that is known to be large enough.
struct Cursor {
  using Ch = char;
  void Put(char c) { *at++ = c; }
  void Flush() {}

  char* at;
};

}  // namespace

void JsonLines::number(double value) {
  if (std::abs(value) < 0x1p63 && value == static_cast<double>(static_cast<std::int64_t>(value))) {
    return number(static_cast<std::int64_t>(value));  // Several times quicker.
  }
  std::array<char, 400> digits;  // Enough for any double.
  const char* const end = std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr;
  put(std::string_view(digits.data(), end), ",");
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

}  // namespace spent::formats::syslog

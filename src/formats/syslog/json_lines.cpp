#include "formats/syslog/json_lines.h"

#include <rapidjson/writer.h>

#include <bit>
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

/// The compiler makes of it whatever vector instructions every processor of the target has.
using Block [[gnu::vector_size(16)]] = signed char;

/// Copies a byte or a Block. The result is not zero if a byte needs an escape or is not ASCII.
template <class Bytes>
auto copy_and_check(const char* from, char* to) {
  Bytes bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  std::memcpy(to, &bytes, sizeof bytes);
  return (bytes < ' ') | (bytes == '"') | (bytes == '\\');
}

/// Whether the copy can stand between JSON's quotes as it is.
bool copy_if_plain(std::string_view text, char* to) {
  if (text.size() < sizeof(Block)) {
    int special = 0;
    for (const char& c : text) special |= copy_and_check<signed char>(&c, to++);
    return special == 0;
  }
  const std::size_t last = text.size() - sizeof(Block);
  auto special = copy_and_check<Block>(text.data() + last, to + last);
  for (std::size_t at = 0; at < last; at += sizeof(Block))
    special |= copy_and_check<Block>(text.data() + at, to + at);
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(special);
  return (halves[0] | halves[1]) == 0;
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

}  // namespace spent::formats::syslog

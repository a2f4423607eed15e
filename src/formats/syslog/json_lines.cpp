#include "formats/syslog/json_lines.h"

#include <rapidjson/writer.h>

#include <bit>
#include <cmath>
#include <limits>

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

/// The compiler makes of these whatever vector instructions every processor of the target has.
using Block [[gnu::vector_size(16)]] = signed char;
using Halves [[gnu::vector_size(16)]] = std::uint64_t;

/// Not zero where a byte needs an escape or is not ASCII.
Halves special_bytes(Halves halves) {
  const auto bytes = std::bit_cast<Block>(halves);
  return std::bit_cast<Halves>((bytes < ' ') | (bytes == '"') | (bytes == '\\'));
}

template <class Word>
Word copy_word(std::string_view text, std::size_t at, char* to) {
  Word word;
  std::memcpy(&word, text.data() + at, sizeof word);
  std::memcpy(to + at, &word, sizeof word);
  return word;
}

/// Copies a text of one to two Words as its first and its last, and gives its bytes, some of them repeated.
template <class Word>
Halves copy_ends(std::string_view text, char* to) {
  constexpr std::uint64_t kRepeat = UINT64_MAX / std::numeric_limits<Word>::max();
  return Halves{copy_word<Word>(text, 0, to) * kRepeat,
                copy_word<Word>(text, text.size() - sizeof(Word), to) * kRepeat};
}

/// Whether the copy can stand between JSON's quotes as it is.
bool copy_if_plain(std::string_view text, char* to) {
  Halves special{};
  if (text.size() >= sizeof(Halves)) {
    const std::size_t last = text.size() - sizeof(Halves);
    for (std::size_t at = 0; at < last; at += sizeof(Halves))
      special |= special_bytes(copy_word<Halves>(text, at, to));
    special |= special_bytes(copy_word<Halves>(text, last, to));
  } else if (text.size() >= 8) {
    special = special_bytes(copy_ends<std::uint64_t>(text, to));
  } else if (text.size() >= 4) {
    special = special_bytes(copy_ends<std::uint32_t>(text, to));
  } else if (text.size() >= 2) {
    special = special_bytes(copy_ends<std::uint16_t>(text, to));
  } else if (!text.empty()) {
    special = special_bytes(copy_ends<std::uint8_t>(text, to));
  }
  return (special[0] | special[1]) == 0;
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

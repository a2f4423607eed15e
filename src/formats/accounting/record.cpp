#include "formats/accounting/record.h"

#include <cstring>

namespace spent::formats::accounting {
namespace {

constexpr std::string_view kStampShape = "00/00/0000 00:00:00";

/// For checking eight bytes at once. XOR with the shape leaves 0 to 9 for a digit and 0 for the right
/// separator; adding 0x76 (`v`) or 0x7f then sets the top bit of any byte that is neither.
constexpr std::string_view kStampSlack = "vv\x7fvv\x7fvvvv\x7fvv\x7fvv\x7fvv";

std::uint64_t eight_bytes(std::string_view text, std::size_t at) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, text.data() + at, sizeof bytes);
  return bytes;
}

/// `line` is at least as long as a stamp.
bool starts_with_stamp(std::string_view line) {
  const auto misfits = [&](std::size_t at) {
    const std::uint64_t difference = eight_bytes(line, at) ^ eight_bytes(kStampShape, at);
    return difference | (difference + eight_bytes(kStampSlack, at));
  };
  return ((misfits(0) | misfits(8) | misfits(kStampShape.size() - 8)) & 0x8080808080808080) == 0;
}

}  // namespace

std::optional<Record> parse_record(std::string_view line) {
  constexpr std::size_t kType = kStampShape.size() + 1;
  constexpr std::size_t kId = kType + 2;
  if (line.size() <= kId || line[kType - 1] != ';' || line[kId - 1] != ';' || !starts_with_stamp(line)) {
    return std::nullopt;
  }
  const std::size_t id_end = find_byte(line, kId, ';');
  if (id_end == line.size()) return std::nullopt;
  return Record{line.substr(0, kStampShape.size()), line[kType], line.substr(kId, id_end - kId),
                trim_right(line.substr(id_end + 1))};
}

std::optional<Record> find_record(std::string_view line) {
  for (std::size_t semicolon = find_byte(line, kStampShape.size(), ';'); semicolon < line.size();
       semicolon = find_byte(line, semicolon + 1, ';')) {
    const std::size_t start = semicolon - kStampShape.size();
    if (start > 0 && line[start - 1] != ':' && !is_blank(line[start - 1]) &&
        !line.substr(0, start).ends_with(kByteOrderMark))
      continue;
    if (auto record = parse_record(line.substr(start))) return record;
  }
  return std::nullopt;
}

bool Fields::take_quoted(std::size_t open, Field& field) {
  const char quote = text_[open];
  bool& unclosed = unclosed_[quote == '"' ? 0 : 1];
  if (unclosed) return false;
  for (std::size_t close = find_byte(text_, open + 1, quote); close < text_.size();
       close = find_byte(text_, close + 1, quote)) {
    if (close + 1 < text_.size() && text_[close + 1] != ' ') continue;
    field.value = text_.substr(open + 1, close - open - 1);
    seek_key(close + 1);
    return true;
  }
  unclosed = true;
  return false;
}

std::optional<Dialect> dialect_of(const Record& record) {
  // A PBS reservation has an owner too, and an id that starts with a letter.
  if (record.id.empty() || !is_digit(record.id.front())) return std::nullopt;
  Fields fields(record.text);
  for (Field field; fields.next(field);) {
    if (const auto dialect = dialect_of_key(field.key)) return dialect;
  }
  return std::nullopt;
}

}  // namespace spent::formats::accounting

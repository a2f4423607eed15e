#include "base/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/byte_search.h"
#include "base/scan.h"

namespace spent {
namespace {

struct Character {
  std::int32_t code;
  std::string_view bytes;
  bool valid;
};

bool is_printable_ascii(std::int32_t code) { return code >= ' ' && code <= '~'; }

std::size_t width_of(std::int32_t code) {
  return is_printable_ascii(code) ? 1 : static_cast<std::size_t>(utf8proc_charwidth(code));
}

inline Character take_character(std::string_view& text) {
  if (const std::string_view first(text.data(), 1); is_printable_ascii(first[0])) {
    text.remove_prefix(1);
    return {first[0], first, true};
  }
  std::int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (length <= 0) code = static_cast<unsigned char>(text.front());
  const std::string_view bytes = text.substr(0, length > 0 ? static_cast<std::size_t>(length) : 1);
  text.remove_prefix(bytes.size());
  return {code, bytes, length > 0};
}

void append_character(std::string& text, std::int32_t code) {
  if (is_printable_ascii(code)) return text.push_back(static_cast<char>(code));
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
}

bool is_control(std::int32_t code) {
  const bool direction = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || direction || code == 0xFFFE || code == 0xFFFF;
}

/// The length in bytes of the longest start of `text` that is at most `width` columns wide.
std::size_t bytes_within(std::string_view text, std::size_t width) {
  std::size_t length = 0;
  for (std::size_t used = 0; !text.empty();) {
    const Character next = take_character(text);
    used += width_of(next.code);
    if (used > width) break;
    length += next.bytes.size();
  }
  return length;
}

}  // namespace

bool is_ascii(std::string_view text) {
  std::uint64_t bits = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    bits |= word;
  }
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return (bits & 0x8080808080808080) == 0;
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  while (!text.empty()) {
    if (!take_character(text).valid) return false;
  }
  return true;
}

std::string to_utf8(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  std::string mended;
  while (!text.empty()) append_character(mended, take_character(text).code);
  return mended;
}

std::string visible(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return is_printable_ascii(c); })) return std::string(text);
  std::string shown;
  while (!text.empty()) {
    const std::int32_t code = take_character(text).code;
    if (!is_control(code)) {
      append_character(shown, code);
    } else if (code == '\n' || code == '\r' || code == '\t') {
      shown += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else {
      shown += code < 0x100 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    }
  }
  return shown;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kWidth = 60;
  return '"' + elide_end(visible(text.substr(0, 8 * kWidth)), kWidth) + '"';
}

std::string escape_xml(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const Character next = take_character(text);
    switch (next.code) {
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '&':
        escaped += "&amp;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\'':
        escaped += "&#39;";
        break;
      case '\n':
      case '\t':
        escaped += next.bytes;
        break;
      default:
        if (is_control(next.code)) {
          escaped += visible(next.bytes);  // XML cannot hold these at all.
        } else {
          append_character(escaped, next.code);
        }
    }
  }
  return escaped;
}

std::string csv_cell(std::string_view text) {
  const bool formula = text.substr(0, 1).find_first_of("=+-@\t\r") == 0;
  const bool quoted =
      find_any(text, 0, ',', '"', '\n', '\r') < text.size() || trim(text).size() < text.size();
  if (!formula && !quoted) return to_utf8(text);
  if (!is_utf8(text)) return csv_cell(to_utf8(text));
  std::string cell(2 * text.size() + 3, '"');
  char* end = cell.data() + (quoted ? 1 : 0);
  if (formula) *end++ = '\'';
  for (const char c : text) {
    *end = c;
    end += c == '"' ? 2 : 1;
  }
  cell.resize(static_cast<std::size_t>(end - cell.data()) + (quoted ? 1 : 0));
  return cell;
}

std::size_t display_width(std::string_view text) {
  if (is_ascii(text)) return text.size();
  std::size_t width = 0;
  while (!text.empty()) width += width_of(take_character(text).code);
  return width;
}

std::string elide_middle(std::string_view text, std::size_t width) {
  const std::size_t whole = display_width(text);
  if (whole <= width || width < 3) return elide_end(text, width);
  const std::string_view start = text.substr(0, bytes_within(text, (width - 1) / 2));
  const std::size_t room = width - 1 - display_width(start);
  std::string_view end = text.substr(bytes_within(text, whole - room));
  if (display_width(end) > room) take_character(end);  // A wide character lay across the cut.
  return fmt::format("{}…{}", start, end);
}

std::string elide_end(std::string_view text, std::size_t width) {
  if (display_width(text) <= width) return std::string(text);
  return width == 0 ? "" : fmt::format("{}…", text.substr(0, bytes_within(text, width - 1)));
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  std::size_t used = 0;
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
    const std::size_t needed = display_width(word);
    if (lines.empty() || used + 1 + needed > width) {
      lines.emplace_back(word);
      used = needed;
    } else {
      lines.back().append(" ").append(word);
      used += 1 + needed;
    }
  }
  return lines;
}

std::string shell_word(std::string_view text) {
  const auto plain = [](char c) {
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || contains("_-./:,+@%=", {&c, 1});
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  if (visible(text) != text) {  // In plain quotes, what is shown would not be what is meant.
    std::string word = "$'";
    for (const char c : text)
      word += plain(c) ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    return word + '\'';
  }
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
  return word + '\'';
}

std::string_view base_name(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

}  // namespace spent

#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string_view>
#include <type_traits>

/// Words and numbers in ASCII text, without allocating. take_* consume the front of their argument, and
/// leave it alone when they fail; parse_* need all of theirs to match.
namespace spent {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_space(char c) { return c <= ' ' && (is_blank(c) || c == '\n' || c == '\r'); }

constexpr std::string_view trim_left(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text;
}
constexpr std::string_view trim_right(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}
constexpr std::string_view trim(std::string_view text) { return trim_left(trim_right(text)); }

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The same as text == word, which calls memcmp. With a literal this compiles to a few instructions.
[[gnu::always_inline]] constexpr bool is_word(std::string_view text, std::string_view word) {
  return text.size() == word.size() &&
         (word.empty() || __builtin_memcmp(text.data(), word.data(), word.size()) == 0);
}

[[gnu::always_inline]] constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size() || !is_word({text.data(), prefix.size()}, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// The text before the first `separator`, or all of it. The separator is consumed too.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::size_t end = text.find(separator);
  const std::string_view field = text.substr(0, end);
  text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  return field;
}

/// The first word between white space; empty when there is none.
constexpr std::string_view take_word(std::string_view& text) {
  text = trim_left(text);
  std::size_t end = 0;
  while (end < text.size() && !is_space(text[end])) ++end;
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(end);
  return word;
}

/// The last word between white space, removed from the back.
constexpr std::string_view take_last_word(std::string_view& text) {
  text = trim_right(text);
  std::size_t start = text.size();
  while (start > 0 && !is_space(text[start - 1])) --start;
  const std::string_view word = text.substr(start);
  text.remove_suffix(word.size());
  return word;
}

struct Digits {
  std::uint64_t value = 0;
  std::size_t count = 0;

  /// Whether there is at least one digit, and few enough that the value fits the type.
  template <class Integer = std::uint64_t>
  bool fit() const {
    return count > 0 && count <= std::numeric_limits<Integer>::digits10;
  }
};

/// The leading digits of the next eight bytes. They are converted together in one 64-bit word, since a loop
/// over digits mispredicts a branch for nearly every number.
[[gnu::always_inline]] inline Digits leading_digits_of_eight(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  if constexpr (std::endian::native == std::endian::big) word = __builtin_bswap64(word);
  word ^= 0x3030303030303030;
  const std::uint64_t above_nine = (word | (word + 0x7676767676767676)) & 0x8080808080808080;
  const std::size_t count = static_cast<std::size_t>(std::countr_zero(above_nine)) / 8;
  if (count == 0) return {};
  word <<= 64 - 8 * count;
  word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
  word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
  return {(word * 10000 + (word >> 32)) & 0xFFFFFFFF, count};
}

[[gnu::always_inline]] inline Digits leading_digits(std::string_view text) {
  Digits digits;
  if (text.size() >= 8) {
    digits = leading_digits_of_eight(text.data());
    if (digits.count < 8) return digits;
  }
  for (; digits.count < text.size() && is_digit(text[digits.count]); ++digits.count)
    digits.value = digits.value * 10 + static_cast<std::uint64_t>(text[digits.count] - '0');
  return digits;
}

/// Fails when the number does not fit the type.
template <class Integer = std::uint64_t>
[[gnu::always_inline]] inline std::optional<Integer> take_integer(std::string_view& text, int base = 10) {
  if (base == 10) {  // Most numbers are too short to overflow, and need none of from_chars' checks.
    const Digits digits = leading_digits(text);
    if (digits.count == 0 && std::is_unsigned_v<Integer>) return std::nullopt;
    if (digits.fit<Integer>()) {
      text.remove_prefix(digits.count);
      return static_cast<Integer>(digits.value);
    }
  }
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return value;
}

template <class Integer = std::uint64_t>
[[gnu::always_inline]] inline std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  const auto value = take_integer<Integer>(text, base);
  return text.empty() ? value : std::nullopt;
}

/// A decimal number, or a hexadecimal one after "0x". A sign before it is passed over, even if this fails.
[[gnu::always_inline]] inline std::optional<std::uint64_t> take_magnitude(std::string_view& text) {
  if (!take_prefix(text, "-")) take_prefix(text, "+");
  return take_prefix(text, "0x") ? take_integer(text, 16) : take_integer(text);
}

/// Of as many bytes as the type has.
template <class Integer>
[[gnu::always_inline]] inline Integer big_endian_at(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(Integer));
  if constexpr (std::endian::native == std::endian::little) word = __builtin_bswap64(word);
  return static_cast<Integer>(word >> (64 - 8 * sizeof(Integer)));
}

/// The digits at the back, past any white space. Fails on more than 19, which may not fit.
[[gnu::always_inline]] inline std::optional<std::uint64_t> take_last_integer(std::string_view& text) {
  std::string_view rest = trim_right(text);
  const std::size_t end = rest.size();
  std::uint64_t value = 0;
  for (std::uint64_t scale = 1; !rest.empty() && is_digit(rest.back()); scale *= 10, rest.remove_suffix(1)) {
    value += scale * static_cast<std::uint64_t>(rest.back() - '0');
  }
  if (rest.size() == end || end - rest.size() > std::numeric_limits<std::uint64_t>::digits10)
    return std::nullopt;
  text = rest;
  return value;
}

/// A finite decimal number: 12, -0.5, 1., 5.0e-2.
std::optional<double> take_number(std::string_view& text);
std::optional<double> parse_number(std::string_view text);
/// As parse_number, and also 0,5: what a C program prints under many locales.
std::optional<double> parse_local_number(std::string_view text);

}  // namespace spent

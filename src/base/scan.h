#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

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

constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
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

/// Fails when the number does not fit the type.
template <class Integer = std::uint64_t>
[[gnu::always_inline]] inline std::optional<Integer> take_integer(std::string_view& text, int base = 10) {
  Integer value{};
  if (base == 10) {  // Most numbers are too short to overflow, and need none of from_chars' checks.
    const std::size_t safe = std::min<std::size_t>(text.size(), std::numeric_limits<Integer>::digits10);
    std::size_t length = 0;
    for (; length < safe && is_digit(text[length]); ++length) value = value * 10 + (text[length] - '0');
    if (length > 0 && (length == text.size() || !is_digit(text[length]))) {
      text.remove_prefix(length);
      return value;
    }
  }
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

/// The digits at the back, past any white space. Fails on more than 19, which may not fit.
[[gnu::always_inline]] inline std::optional<std::uint64_t> take_last_integer(std::string_view& text) {
  std::string_view rest = trim_right(text);
  const std::size_t end = rest.size();
  std::uint64_t value = 0;
  for (std::uint64_t place = 1; !rest.empty() && is_digit(rest.back()); place *= 10, rest.remove_suffix(1)) {
    value += place * static_cast<std::uint64_t>(rest.back() - '0');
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

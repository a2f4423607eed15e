#pragma once

#include <cstdint>
#include <string_view>

#include "base/scan.h"
#include "jobs/known.h"

/// Inlined cases of base/scan.h, for the dozens of keys and numbers in each of a log's records.
namespace spent::formats::accounting {

using Amount = jobs::Known<std::uint64_t>;

/// A few instructions when `word` is a literal, where == calls memcmp.
[[gnu::always_inline]] constexpr bool is_word(std::string_view text, std::string_view word) {
  return text.size() == word.size() && __builtin_memcmp(text.data(), word.data(), word.size()) == 0;
}

[[gnu::always_inline]] constexpr bool take_literal(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size() || !is_word({text.data(), prefix.size()}, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Consumes all the digits at the front. Unknown if there are none, or too many for a real amount.
[[gnu::always_inline]] constexpr Amount take_amount(std::string_view& text) {
  constexpr std::size_t kMostDigits = 19;
  std::uint64_t value = 0;
  std::size_t digits = 0;
  for (; digits < text.size() && is_digit(text[digits]); ++digits) value = value * 10 + (text[digits] - '0');
  text.remove_prefix(digits);
  return digits == 0 || digits > kMostDigits ? Amount() : value;
}

[[gnu::always_inline]] constexpr Amount parse_amount(std::string_view text) {
  const Amount amount = take_amount(text);
  return text.empty() ? amount : Amount();
}

}  // namespace spent::formats::accounting

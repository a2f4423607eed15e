#pragma once

#include <string_view>

#include "base/scan.h"
#include "jobs/amount.h"

/// Inlined cases of base/scan.h, for the dozens of keys in each of a log's records.
namespace spent::formats::accounting {

using jobs::Amount;
using jobs::parse_amount;
using jobs::take_amount;

/// A few instructions when `word` is a literal, where == calls memcmp.
[[gnu::always_inline]] constexpr bool is_word(std::string_view text, std::string_view word) {
  return text.size() == word.size() && __builtin_memcmp(text.data(), word.data(), word.size()) == 0;
}

[[gnu::always_inline]] constexpr bool take_literal(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size() || !is_word({text.data(), prefix.size()}, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace spent::formats::accounting

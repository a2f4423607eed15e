#pragma once

#include <cstdint>
#include <string_view>

#include "base/scan.h"
#include "jobs/known.h"

/// take_integer's commonest case, inlined: a log has dozens of numbers for each job.
namespace spent::jobs {

using Amount = Known<std::uint64_t>;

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

}  // namespace spent::jobs

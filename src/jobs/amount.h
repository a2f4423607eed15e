#pragma once

#include <cstdint>
#include <string_view>

#include "base/scan.h"
#include "jobs/optional_number.h"

namespace spent::jobs {

using Amount = OptionalNumber<std::uint64_t>;

/// Consumes all the digits at the front. Unknown if there are none, or too many for a real amount.
inline Amount take_amount(std::string_view& text) {
  const Digits digits = leading_digits(text);
  text.remove_prefix(digits.count);
  return digits.fit() ? digits.value : Amount();
}

inline Amount parse_amount(std::string_view text) {
  const Amount amount = take_amount(text);
  return text.empty() ? amount : Amount();
}

}  // namespace spent::jobs

#pragma once

#include <cstdint>

#include <string_view>

#include "formats/accounting/record.h"

/// Durations and sizes as schedulers write them. Each gives nothing unless all of its text fits.
namespace spent::formats::accounting {

/// Seconds, from `[[[DD:]HH:]MM:]SS[.mmm]` or Slurm's `D-HH:MM:SS`. No field is capped: `90:30` is valid.
jobs::OptionalNumber<double> parse_duration(std::string_view text);

/// A decimal with an optional `k m g t p e` (powers of 1024, in any case), rounded to a whole number.
/// Without a letter it counts in `bare_unit`. Leaves what follows in `text`.
Amount take_scaled(std::string_view& text, std::uint64_t bare_unit = 1);

/// Bytes, from `4000mb`, `256mw`, `12.27M` or `30`. A word is 4 bytes in Torque and 8 in PBS.
Amount parse_size(std::string_view text, Dialect dialect);

/// The product, unless it is too large to be a real amount.
constexpr Amount times(std::uint64_t amount, std::uint64_t count) {
  std::uint64_t product = 0;
  if (__builtin_mul_overflow(amount, count, &product) || product > INT64_MAX) return std::nullopt;
  return product;
}

}  // namespace spent::formats::accounting

#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace spent {

struct ClockParts {
  bool is_clock = false;
  std::uint32_t hours = 0;
  std::uint32_t minutes = 0;
  std::uint32_t seconds = 0;

  std::uint32_t in_seconds() const { return hours * 3600 + minutes * 60 + seconds; }
};

/// Reads the eight bytes `HH:MM:SS` together, in one 64-bit word. Each part may be up to 99.
[[gnu::always_inline]] inline ClockParts clock_at(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  if constexpr (std::endian::native == std::endian::big) word = __builtin_bswap64(word);
  word ^= 0x30303A30303A3030;  // Leaves the digits' values, and 0 for each colon.
  const std::uint64_t too_high = (word | (word + 0x76767F76767F7676)) & 0x8080808080808080;
  const std::uint64_t pairs = word * 10 + (word >> 8);
  const auto pair_at = [&](int byte) { return static_cast<std::uint32_t>(pairs >> 8 * byte & 0xFF); };
  return {too_high == 0, pair_at(0), pair_at(3), pair_at(6)};
}

}  // namespace spent

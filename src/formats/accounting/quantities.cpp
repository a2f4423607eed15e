#include "formats/accounting/quantities.h"

#include <array>
#include <cmath>

#include "base/clock_text.h"

namespace spent::formats::accounting {
namespace {

/// The digits after a decimal point, or after the comma that a spreadsheet puts in its place.
inline double take_fraction(std::string_view& text) {
  if (text.size() < 2 || (text[0] != '.' && text[0] != ',') || !is_digit(text[1])) return 0;
  double digits = 0;
  double scale = 1;
  for (text.remove_prefix(1); !text.empty() && is_digit(text.front()); text.remove_prefix(1)) {
    if (scale > 1e15) continue;
    digits = digits * 10 + (text.front() - '0');
    scale *= 10;
  }
  return digits / scale;
}

std::uint64_t take_multiplier(std::string_view& text, std::uint64_t bare_unit) {
  constexpr std::string_view kLetters = "kmgtpe";
  if (text.empty()) return bare_unit;
  for (std::size_t power = 0; power < kLetters.size(); ++power) {
    if ((text.front() | 0x20) != kLetters[power]) continue;
    text.remove_prefix(1);
    return std::uint64_t{1024} << (10 * power);
  }
  return bare_unit;
}

[[gnu::noinline]] jobs::OptionalNumber<double> parse_any_duration(std::string_view text) {
  constexpr std::array<double, 4> kSecondsIn = {1, 60, 3600, 86400};
  std::array<double, 4> parts{};
  std::size_t count = 0;
  bool has_days = false;
  for (;;) {
    const Amount part = take_amount(text);
    if (!part || count == parts.size()) return std::nullopt;
    parts[count++] = static_cast<double>(*part);
    if (count == 1 && take_prefix(text, "-")) {
      has_days = true;
    } else if (!take_prefix(text, ":")) {
      break;
    }
  }
  double seconds = take_fraction(text);
  if (!text.empty() || (has_days && count != parts.size())) return std::nullopt;
  for (std::size_t i = 0; i < count; ++i) seconds += parts[i] * kSecondsIn[count - 1 - i];
  return seconds;
}

}  // namespace

jobs::OptionalNumber<double> parse_duration(std::string_view text) {
  // Nearly every duration is HH:MM:SS, perhaps after a digit of days.
  const std::size_t at = text.size() == 10 && text[1] == '-' && is_digit(text[0]) ? 2 : 0;
  if (text.size() == at + 8) {
    if (const ClockParts clock = clock_at(text.data() + at); clock.is_clock)
      return (at > 0 ? text[0] - '0' : 0) * 86400 + clock.in_seconds();
  }
  return parse_any_duration(text);
}

Amount take_scaled(std::string_view& text, std::uint64_t bare_unit) {
  const Amount whole = take_amount(text);
  if (!whole) return std::nullopt;
  const double fraction = take_fraction(text);
  const std::uint64_t multiplier = take_multiplier(text, bare_unit);
  const auto amount = times(*whole, multiplier);
  if (!amount || fraction == 0) return amount;
  return *amount + static_cast<std::uint64_t>(std::llround(fraction * static_cast<double>(multiplier)));
}

Amount parse_size(std::string_view text, Dialect dialect) {
  const auto amount = take_scaled(text);
  if (!amount || text.empty() || is_word(text, "b") || is_word(text, "B")) return amount;
  if (text != "w" && text != "W") return std::nullopt;
  return times(*amount, dialect == Dialect::torque ? 4 : 8);
}

}  // namespace spent::formats::accounting

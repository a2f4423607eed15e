#include "base/units.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <span>

namespace spent {
namespace {

struct Scale {
  double from;  ///< The least value shown at this scale.
  double size;
  std::string_view symbol;
};

constexpr std::array kByteScales{Scale{0, 1, "B"},
                                 Scale{999.5, 0x1p10, "KiB"},
                                 Scale{999.5 * 0x1p10, 0x1p20, "MiB"},
                                 Scale{999.5 * 0x1p20, 0x1p30, "GiB"},
                                 Scale{999.5 * 0x1p30, 0x1p40, "TiB"},
                                 Scale{999.5 * 0x1p40, 0x1p50, "PiB"}};
constexpr std::array kTimeScales{
    Scale{0, 1e-9, "ns"},  Scale{999.5e-9, 1e-6, "µs"}, Scale{999.5e-6, 1e-3, "ms"},  Scale{0.9995, 1, "s"},
    Scale{120, 60, "min"}, Scale{7200, 3600, "h"},      Scale{100 * 3600, 86400, "d"}};

std::string with_separators(double value, int decimals) {
  std::string text = format_fixed(std::abs(value), decimals);
  for (std::size_t at = std::min(text.find('.'), text.size()); at > 3; at -= 3) text.insert(at - 3, ",");
  if (value < 0) text.insert(0, 1, '-');
  return text;
}

std::string three_figures(double value) {
  const double size = std::abs(value);
  return with_separators(value, size == 0 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2);
}

std::string scaled(double value, std::span<const Scale> scales) {
  if (value == 0) return "0";
  const Scale* scale = scales.data();
  for (const Scale& larger : scales) {
    if (std::abs(value) >= larger.from) scale = &larger;
  }
  const double number = value / scale->size;
  const bool indivisible = scale == scales.data();
  return (indivisible ? with_separators(number, 0) : three_figures(number)).append(" ").append(scale->symbol);
}

std::string format_percent(double percent) {
  if (percent > 0 && percent < 0.05) return "<0.1%";
  return with_separators(percent, 1) + "%";
}

}  // namespace

std::optional<double> seconds_in(std::string_view unit) {
  if (unit == unit::kNanoseconds) return 1e-9;
  if (unit == unit::kMicroseconds) return 1e-6;
  if (unit == unit::kMilliseconds) return 1e-3;
  if (unit == unit::kSeconds) return 1;
  return std::nullopt;
}

std::string format_quantity(double value, std::string_view unit) {
  if (!std::isfinite(value)) return "-";
  if (const auto seconds = seconds_in(unit)) return scaled(value * *seconds, kTimeScales);
  if (unit == unit::kBytes) return scaled(value, kByteScales);
  if (unit == unit::kPercent) return format_percent(value);
  if (unit == unit::kFraction) return format_percent(100 * value);
  if (unit == unit::kHours) return three_figures(value);
  if (unit == unit::kMoney) return with_separators(value, 2);
  if (unit == unit::kPlain) return format_exact(value);
  return format_count(value);
}

std::string format_count(double value) {
  return value == std::round(value) ? with_separators(value, 0) : three_figures(value);
}

std::string count_of(double value, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(value), noun, value == 1 ? "" : "s");
}

std::string format_fixed(double value, int decimals) {
  // Room for the largest double. Tables call this for every cell, and fmt takes several times as long.
  std::array<char, 320> digits;
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, decimals).ptr};
}

std::string format_exact(double value) {
  if (value == std::round(value) && std::abs(value) < 0x1p63) {
    return std::to_string(static_cast<long long>(value));
  }
  return fmt::format("{}", value);
}

}  // namespace spent

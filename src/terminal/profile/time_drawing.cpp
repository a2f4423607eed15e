#include "terminal/profile/time_drawing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/units.h"

namespace spent::terminal {
namespace {

/// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

}  // namespace

std::string time_label(double microseconds, double step) {
  const double size = std::max(std::abs(microseconds), step);
  const double unit = size >= 1e6 ? 1e6 : size >= 1e3 ? 1e3 : 1;
  const int digits = std::clamp(static_cast<int>(std::ceil(-std::log10(step / unit) - 1e-9)), 0, 9);
  return fmt::format("{:.{}f} {}", microseconds / unit, digits,
                     unit == 1e6   ? "s"
                     : unit == 1e3 ? "ms"
                                   : "µs");
}

void draw_ticks(const Area& row, const profile::Grid& grid, int cursor) {
  constexpr int kLeastColumns = 12;
  const double step = round_step(grid.width() * kLeastColumns);
  for (int tick = 0; tick < row.width; ++tick) {
    const double time = (std::ceil(grid.start(0) / step) + tick) * step;
    if (time >= grid.start(grid.size())) break;
    const Span label{"▏" + time_label(time, step), Paint::dim};
    const int column = static_cast<int>(grid.slice_of(time));
    const int end = column + width_of(label.text);
    if (end <= row.width && (cursor < column || cursor >= end)) row.put(0, column, label);
  }
}

void draw_levels(const Area& row, const Lane& lane, int cursor) {
  // No full block, which would run into the row above.
  constexpr std::array kHeights{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇"};
  constexpr double kHighest = kHeights.size() - 1;
  for (int column = 0; column < row.width; ++column) {
    const double exact = kHighest * share(lane.values[column], lane.full);
    const std::size_t height = exact > 0.01 ? std::lround(std::clamp(exact, 1.0, kHighest)) : 0;
    const Paint paint = column == cursor ? Paint::warning : lane.track.valid() ? Paint::accent : Paint::good;
    row.put(0, column, Span{column == cursor && height == 0 ? "│" : kHeights.at(height), paint});
  }
}

}  // namespace spent::terminal

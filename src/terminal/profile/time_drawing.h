#pragma once

#include <string>

#include "terminal/profile/lanes.h"
#include "terminal/ui/canvas.h"

/// The rows of the timeline. `cursor` is a column.
namespace spent::terminal {

/// With as many digits as it takes to tell times a `step` apart.
std::string time_label(double microseconds, double step);

void draw_ticks(const Area& row, const profile::Grid& grid, int cursor);
void draw_levels(const Area& row, const Lane& lane, int cursor);

}  // namespace spent::terminal

#pragma once

#include <limits>
#include <string>
#include <string_view>

#include "profile/profile.h"

namespace spent::profile {

/// A stretch of a run's time in microseconds, from `from` up to but not including `to`.
struct Window {
  double from = -std::numeric_limits<double>::infinity();
  double to = std::numeric_limits<double>::infinity();

  bool holds(double time) const { return time >= from && time < to; }
  bool operator==(const Window&) const = default;
};

/// From "1.5s..4s", "..200ms" or "2min..". A bare number is seconds. Throws UsageError.
Window parse_window(std::string_view text);
/// What parse_window reads back, to the nanosecond.
std::string window_text(const Window& window);

/// Whether an entry counts by its part within a window. An event counts whole, and so does a sample that
/// has an order but no time of its own.
bool entries_can_be_cut(const Profile& profile);

/// Leaves of an unfinished profile, whose entries have starts, only what lies in the window. The metrics
/// that are not known over time go. Throws Error if none is left.
void cut_to_window(Profile& profile, const Window& window, bool cut_entries);

}  // namespace spent::profile

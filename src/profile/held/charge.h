#pragma once

#include <optional>
#include <span>
#include <vector>

#include "profile/held/grid.h"
#include "profile/profile.h"

namespace spent::profile {

/// What an entry of the timeline did with a core between two times.
struct Occupancy {
  double from = 0;
  double to = 0;
  double cpu = 0;      ///< Also where it is not in the entry's own time, since its stacks have no times.
  double blocked = 0;  ///< The wall time that it waited, where its profiler says.
};

/// The cores of one job.
struct Holding {
  std::optional<double> cores;  ///< Nothing: the most that it kept busy.
  double from = 0;
  double to = 0;
  std::size_t first_entry = 0;
  std::vector<Occupancy> entries;  ///< Those of the timeline from first_entry on.
  std::vector<Stretch> used;       ///< CPU time as the kernel counted it.
  std::vector<Stretch> queued;
  TrackId main_track;  ///< Gets the time in which nothing ran.
};

/// Sets `profile.held`, and adds the metrics idle and held and the counter of held cores. The default
/// metric must be CPU time in microseconds, and the holdings' entries must hold all of it.
void charge_held_time(Profile& profile, std::span<const Holding> holdings);

}  // namespace spent::profile

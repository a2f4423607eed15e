#pragma once

#include <span>
#include <vector>

#include "profile/held/grid.h"
#include "profile/profile.h"

/// A timeline that has starts and a duration metric, summed up in slices of time.
namespace spent::profile {

/// Microseconds: when the last entry ends, or the last counter is read.
double timeline_end(const Profile& profile);

/// The counter's mean in each slice; NaN where it is unknown throughout.
std::vector<double> mean_levels(const Counter& counter, const Grid& grid);

/// For each of the tracks, the part of each slice in which it worked. Spinning and idling are not work.
std::vector<std::vector<double>> working_shares(const Profile& profile, std::span<const TrackId> tracks,
                                                const Grid& grid);

}  // namespace spent::profile

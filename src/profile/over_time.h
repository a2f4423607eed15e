#pragma once

#include <vector>

#include "profile/held/grid.h"
#include "profile/sums.h"

/// A timeline that has starts and a duration metric, summed up in slices of time.
namespace spent::profile {

/// Microseconds: when the last entry ends, or the last counter is read.
double timeline_end(const Sums& sums);

/// The counter's mean in each slice; NaN where it is unknown throughout.
std::vector<double> mean_levels(const Counter& counter, const Grid& grid);

}  // namespace spent::profile

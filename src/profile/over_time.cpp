#include "profile/over_time.h"

#include <algorithm>
#include <cmath>

#include "profile/track_loads.h"

namespace spent::profile {

double timeline_end(const Sums& sums) {
  const Profile& profile = sums.profile();
  if (profile.held) return profile.held->wall;
  double end = profile.timeline.starts.empty() ? 0 : std::max(0.0, sums.loads().extent().to);
  for (const Counter& counter : profile.timeline.counters) {
    if (!counter.times.empty()) end = std::max(end, counter.times.back());
  }
  return end;
}

std::vector<double> mean_levels(const Counter& counter, const Grid& grid) {
  std::vector<double> sums(grid.size());
  std::vector<double> known(grid.size());
  for (std::size_t reading = 0; reading < counter.times.size(); ++reading) {
    const double from = counter.times[reading];
    const double to =
        reading + 1 < counter.times.size() ? counter.times[reading + 1] : grid.start(grid.size());
    if (std::isnan(counter.values[reading]) || to <= from) continue;
    grid.spread({from, to, (to - from) * counter.values[reading]}, sums);
    grid.spread({from, to, to - from}, known);
  }
  for (std::size_t slice = 0; slice < sums.size(); ++slice)
    sums[slice] = known[slice] > 0 ? sums[slice] / known[slice] : NAN;
  return sums;
}

}  // namespace spent::profile

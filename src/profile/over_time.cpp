#include "profile/over_time.h"

#include <algorithm>
#include <cmath>

#include "base/units.h"
#include "profile/activities.h"
#include "profile/tracks.h"

namespace spent::profile {
namespace {

double microseconds_in(const Metric& time) { return seconds_in(time.unit).value_or(0) * 1e6; }

}  // namespace

double timeline_end(const Profile& profile) {
  const Metric& time = *profile.duration_metric();
  const double microseconds = microseconds_in(time);
  double end = 0;
  for (std::size_t entry = 0; entry < profile.timeline.starts.size(); ++entry)
    end = std::max(end, profile.timeline.starts[entry] + time.per_sample[entry] * microseconds);
  for (const Counter& counter : profile.timeline.counters) {
    if (!counter.times.empty()) end = std::max(end, counter.times.back());
  }
  return profile.held ? profile.held->wall : end;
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

std::vector<std::vector<double>> working_shares(const Profile& profile, std::span<const TrackId> tracks,
                                                const Grid& grid) {
  std::vector shares(tracks.size(), std::vector<double>(grid.size()));
  std::vector<std::vector<double>*> of_track(track_count(profile));
  for (std::size_t index = 0; index < tracks.size(); ++index) of_track[tracks[index]] = &shares[index];
  const std::vector<Activity> activity = activities(profile);
  const Metric& time = *profile.duration_metric();
  const double microseconds = microseconds_in(time);
  const Timeline& timeline = profile.timeline;
  for (std::size_t entry = 0; entry < timeline.nodes.size(); ++entry) {
    std::vector<double>* sums = of_track[timeline.track(entry)];
    const Activity did = activity[timeline.nodes[entry]];
    if (sums == nullptr || did == Activity::spinning || did == Activity::idle) continue;
    const double length = std::max(0.0, time.per_sample[entry] * microseconds);
    grid.spread({timeline.starts[entry], timeline.starts[entry] + length, length / grid.width()}, *sums);
  }
  return shares;
}

}  // namespace spent::profile

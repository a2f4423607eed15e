#include "profile/timeline.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/rising_order.h"
#include "base/units.h"
#include "profile/tracks.h"

namespace spent::profile {

SampleValues entry_starts(const Profile& profile) {
  const Metric* time = profile.duration_metric();
  if (!profile.timeline.starts.empty() || time == nullptr) return profile.timeline.starts;
  const double microseconds = seconds_in(time->unit).value_or(0) * 1e6;
  SampleValues starts;
  std::vector<double> elapsed(track_count(profile));
  for (std::size_t entry = 0; entry < time->per_sample.size(); ++entry) {
    double& in_track = elapsed[profile.timeline.track(entry)];
    starts.push_back(in_track);
    in_track += time->per_sample[entry] * microseconds;
  }
  return starts;
}

void sort_by_start(Profile& profile) {
  Timeline& timeline = profile.timeline;
  std::size_t sorted = 1;
  while (sorted < timeline.starts.size() && timeline.starts[sorted - 1] <= timeline.starts[sorted]) ++sorted;
  if (sorted >= timeline.starts.size()) return;

  const std::vector<std::uint32_t> order =
      rising_order(timeline.starts.size(), [&](std::size_t entry) { return timeline.starts[entry]; });
  const auto reorder = [&]<class Column>(Column& column) {
    if (column.empty()) return;
    Column ordered;
    if constexpr (requires { ordered.reserve(0); }) ordered.reserve(order.size());
    std::ranges::for_each(order, [&](std::uint32_t entry) { ordered.push_back(column[entry]); });
    column = std::move(ordered);
  };
  reorder(timeline.nodes);
  reorder(timeline.tracks);
  reorder(timeline.starts);
  reorder(timeline.heap_levels);
  reorder(timeline.detail_indexes);
  for (Metric& metric : profile.metrics) reorder(metric.per_sample);
}

std::vector<double> band_series(const Profile& profile, FunctionId function) {
  const Censuses& censuses = profile.censuses;
  std::vector<double> series(censuses.ends.size());
  std::size_t reading = 0;
  for (std::size_t census = 0; census < series.size(); ++census) {
    for (; reading < censuses.ends[census]; ++reading) {
      const Frame& band = profile.symbols[profile.tree.frame(censuses.bands[reading])];
      if (!function.valid() || band.function == function) series[census] += censuses.bytes[reading];
    }
  }
  return series;
}

std::vector<std::vector<double>> band_outlines(const Profile& profile, std::size_t width) {
  const Censuses& censuses = profile.censuses;
  width = std::min(width, censuses.ends.size());
  std::vector outlines(profile.symbols.functions().size(), std::vector<double>(width));
  std::size_t reading = 0;
  for (std::size_t column = 0; column < width; ++column) {
    for (const std::size_t end = censuses.ends[(column + 1) * censuses.ends.size() / width - 1];
         reading < end; ++reading) {
      double& peak = outlines[profile.symbols[profile.tree.frame(censuses.bands[reading])].function][column];
      peak = std::max(peak, censuses.bytes[reading]);
    }
  }
  return outlines;
}

std::optional<double> peak_heap_level(const Timeline& timeline) {
  std::optional<double> peak;
  for (std::size_t entry = 0; entry < timeline.heap_levels.size(); ++entry) {
    if (const double level = timeline.heap_levels[entry]; !std::isnan(level) && level > peak) peak = level;
  }
  return peak;
}

}  // namespace spent::profile

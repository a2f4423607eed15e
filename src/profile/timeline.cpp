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
  if (elapsed.size() == 1 && time->per_sample.constant()) {
    starts.append_each(time->per_sample.size(),
                       [length = time->per_sample[0] * microseconds](std::size_t entry) {
                         return static_cast<double>(static_cast<std::int64_t>(entry)) * length;
                       });
    return starts;
  }
  starts.append_each(time->per_sample.size(), [&](std::size_t entry) {
    double& so_far = elapsed[profile.timeline.track(entry)];
    return std::exchange(so_far, so_far + time->per_sample[entry] * microseconds);
  });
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

std::optional<double> peak_heap_level(const Timeline& timeline) {
  double peak = -1;
  for (std::size_t entry = 0; entry < timeline.heap_levels.size(); ++entry) {
    if (timeline.heap_levels[entry] > peak) [[unlikely]]
      peak = timeline.heap_levels[entry];
  }
  return peak < 0 ? std::nullopt : std::optional(peak);
}

}  // namespace spent::profile

#include "profile/thinning.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/units.h"
#include "profile/over_time.h"
#include "profile/timeline.h"
#include "profile/tracks.h"

namespace spent::profile {
namespace {

/// For each entry, the number of the joined entry that it goes into. They are numbered as they start.
struct Joins {
  std::vector<std::uint32_t> of_entry;
  std::uint32_t count = 0;
};

Joins joins_within(const Profile& profile, const SampleValues& starts, double slice) {
  struct Open {
    double until = -HUGE_VAL;
    std::uint32_t number = 0;
  };
  std::vector<Open> open(track_count(profile));
  Joins joins{std::vector<std::uint32_t>(profile.timeline.nodes.size())};
  for (std::size_t entry = 0; entry < joins.of_entry.size(); ++entry) {
    Open& last = open[profile.timeline.track(entry)];
    const double start = starts.empty() ? static_cast<double>(entry) : starts[entry];
    if (start >= last.until) last = {start + slice, joins.count++};
    joins.of_entry[entry] = last.number;
  }
  return joins;
}

Joins finest_joins(const Profile& profile, std::size_t most) {
  const SampleValues starts = entry_starts(profile);
  auto length = static_cast<double>(starts.empty() ? profile.timeline.nodes.size() : 1);
  for (std::size_t entry = 0; entry < starts.size(); ++entry) length = std::max(length, starts[entry]);
  for (double slice = length / static_cast<double>(4 * most);; slice *= 1.5) {
    Joins joins = joins_within(profile, starts, slice);
    if (joins.count <= most || slice > length) return joins;
  }
}

std::vector<double> sums_of(const SampleValues& values, const Joins& joins) {
  std::vector<double> sums(values.empty() ? 0 : joins.count);
  for (std::size_t entry = 0; entry < values.size(); ++entry) sums[joins.of_entry[entry]] += values[entry];
  return sums;
}

SampleValues as_column(const std::vector<double>& values) {
  SampleValues column;
  for (const double value : values) column.push_back(value);
  return column;
}

/// For each joined entry, the entry at some point of its duration. The points follow the golden ratio, which
/// keeps in step with no loop of the program.
std::vector<std::size_t> drawn_entries(const Profile& profile, const Joins& joins) {
  const Metric* time = profile.duration_metric();
  const SampleValues& weights = (time == nullptr ? profile.metric() : *time).per_sample;
  std::vector<double> ahead = sums_of(weights, joins);
  ahead.resize(joins.count);
  for (std::size_t join = 0; join < ahead.size(); ++join)
    ahead[join] *= std::fmod(static_cast<double>(join + 1) * std::numbers::phi, 1);
  std::vector<std::size_t> drawn(joins.count, SIZE_MAX);
  for (std::size_t entry = 0; entry < joins.of_entry.size(); ++entry) {
    const std::uint32_t join = joins.of_entry[entry];
    if (ahead[join] >= 0 || drawn[join] == SIZE_MAX) drawn[join] = entry;
    ahead[join] -= weights.empty() ? 1 : weights[entry];
  }
  return drawn;
}

}  // namespace

Thinned thinned_entries(const Profile& profile, std::size_t most) {
  const Timeline& whole = profile.timeline;
  const Joins joins = finest_joins(profile, most);
  Thinned thinned;
  Timeline& timeline = thinned.timeline;
  for (const Metric& metric : profile.metrics)
    thinned.per_sample.push_back(as_column(sums_of(metric.per_sample, joins)));
  for (const std::size_t entry : drawn_entries(profile, joins)) {
    timeline.nodes.push_back(whole.nodes[entry]);
    if (!whole.tracks.empty()) timeline.tracks.push_back(whole.tracks[entry]);
  }
  for (std::size_t entry = 0; entry < whole.starts.size(); ++entry) {
    if (joins.of_entry[entry] == timeline.starts.size()) timeline.starts.push_back(whole.starts[entry]);
  }
  std::vector<double> peaks(whole.heap_levels.empty() ? 0 : joins.count, NAN);
  for (std::size_t entry = 0; entry < whole.heap_levels.size(); ++entry)
    peaks[joins.of_entry[entry]] = std::fmax(peaks[joins.of_entry[entry]], whole.heap_levels[entry]);
  timeline.heap_levels = as_column(peaks);
  return thinned;
}

Counter thinned_counter(const Counter& counter, double end, std::size_t most) {
  if (counter.times.size() <= most) return counter;
  const Grid grid(0, end, most);
  Counter thinned{counter.name,  counter.unit, counter.track, {}, mean_levels(counter, grid),
                  counter.level, counter.limit};
  for (std::size_t slice = 0; slice < most; ++slice) thinned.times.push_back(grid.start(slice));
  for (std::size_t reading = 0; counter.unit == unit::kBytes && reading < counter.times.size(); ++reading) {
    double& level = thinned.values[grid.slice_of(counter.times[reading])];
    level = std::fmax(level, counter.values[reading]);
  }
  return thinned;
}

}  // namespace spent::profile

#include "terminal/profile/lanes.h"

#include <algorithm>
#include <cmath>

#include "base/units.h"
#include "profile/activities.h"
#include "profile/aggregate.h"
#include "profile/over_time.h"
#include "profile/timeline.h"
#include "profile/tracks.h"

namespace spent::terminal {
namespace {

using profile::Grid;

double peak_of(const std::vector<double>& values) {
  double peak = 0;
  for (const double value : values) peak = std::fmax(peak, value);
  return peak;
}

/// Its mean in each slice. A grid takes what lies outside it into its ends, so the readings are moved in
/// first.
Lane level_lane(profile::Counter counter, const Grid& grid, double full) {
  for (double& time : counter.times) time = std::clamp(time, grid.start(0), grid.start(grid.size()));
  return {counter.name, counter.unit, full, mean_levels(counter, grid)};
}

/// The highest reading in each slice, or where it has none, the one before.
std::vector<double> census_levels(const std::vector<double>& times, const std::vector<double>& series,
                                  const Grid& grid) {
  std::vector<double> levels(grid.size(), NAN);
  std::size_t next = std::ranges::lower_bound(times, grid.start(0)) - times.begin();
  for (std::size_t slice = 0; slice < grid.size(); ++slice) {
    for (; next < times.size() && times[next] <= grid.start(slice + 1); ++next)
      levels[slice] = std::fmax(levels[slice], series[next]);
    if (std::isnan(levels[slice]) && next > 0 && next < times.size()) levels[slice] = series[next - 1];
  }
  return levels;
}

}  // namespace

Lanes::Lanes(Figures& figures)
    : profile_(figures.profile),
      clock_(profile_.duration_metric()),
      microseconds_(clock_ == nullptr ? 0 : seconds_in(clock_->unit).value_or(0) * 1e6),
      implied_starts_(profile_.timeline.starts.empty() ? entry_starts(profile_) : profile::SampleValues()),
      activities_(activities(profile_)) {
  find_bands(figures);
  double first = INFINITY;
  double last = -INFINITY;
  const auto take = [&](double from, double to) {
    first = std::min(first, from);
    last = std::max(last, to);
  };
  const profile::SampleValues& all = starts();
  for (std::size_t entry = 0; clock_ != nullptr && entry < all.size(); ++entry)
    take(all[entry], all[entry] + clock_->per_sample[entry] * microseconds_);
  for (const profile::Counter& counter : profile_.timeline.counters) {
    if (!counter.times.empty()) take(counter.times.front(), counter.times.back());
  }
  if (const std::vector<double>& times = profile_.censuses.times; !times.empty())
    take(times.front(), times.back());
  if (first < last && std::isfinite(last - first)) extent_ = {first, last};
}

void Lanes::find_bands(Figures& figures) {
  constexpr std::size_t kBands = 30;
  const profile::Censuses& censuses = profile_.censuses;
  const auto heap = std::ranges::find(profile_.metrics, profile::Adding::peak, &profile::Metric::adding);
  if (heap == profile_.metrics.end() || censuses.times.empty()) return;
  std::vector<profile::Row> rows =
      &*heap == &figures.metric
          ? figures.top().costs.rows()
          : top_rows(profile_, *heap, profile::Grouping::function, profile::Order::self);
  rows.resize(std::min(rows.size(), kBands));
  bands_ = {{"(whole heap)", heap->unit, heap->total(), std::vector<double>(censuses.times.size())}};
  std::vector<std::size_t> of_function(profile_.symbols.functions().size());
  for (const profile::Row& row : rows) {
    of_function[row.function] = bands_.size();
    bands_.push_back({label(profile_, row), heap->unit, heap->total(), bands_.front().values, row.function});
  }
  for (std::size_t census = 0, reading = 0; census < censuses.times.size(); ++census) {
    double sum = 0;
    for (; reading < censuses.ends[census]; ++reading) {
      const profile::FunctionId band =
          profile_.symbols[profile_.tree.frame(censuses.bands[reading])].function;
      if (band.valid() && of_function[band] != 0)
        bands_[of_function[band]].values[census] += censuses.bytes[reading];
      sum += censuses.bytes[reading];
    }
    bands_.front().values[census] = sum;
  }
}

void Lanes::add_entries(const Grid& grid, std::vector<Lane>& lanes) const {
  const profile::Timeline& timeline = profile_.timeline;
  const profile::SampleValues& all = starts();
  if (clock_ == nullptr || all.empty()) return;
  Lane heap{"vector heap", std::string(unit::kBytes), peak_heap_level(timeline).value_or(0),
            std::vector<double>(grid.size(), NAN)};
  std::vector<Lane> tracks(track_count(profile_));
  for (std::size_t track = 0; track < tracks.size(); ++track) {
    tracks[track] = {profile_.tracks.empty() ? "running" : profile_.tracks[track].name,
                     std::string(unit::kFraction),
                     1,
                     std::vector<double>(grid.size()),
                     {},
                     profile::TrackId(track),
                     std::vector<profile::NodeId>(grid.size())};
  }
  // A vote, weighted by time, that finds the stack with most of a slice if there is one.
  std::vector<double> leads(tracks.size() * grid.size());
  const double end = grid.start(grid.size());
  const double per_width = 1 / grid.width();
  std::size_t latest = 0;
  for (std::size_t entry = 0; entry < all.size(); ++entry) {
    const double from = std::max(all[entry], grid.start(0));
    const double to = std::min(all[entry] + clock_->per_sample[entry] * microseconds_, end);
    if (!(from < to)) continue;
    const profile::NodeId node = timeline.nodes[entry];
    const bool works =
        activities_[node] != profile::Activity::spinning && activities_[node] != profile::Activity::idle;
    Lane& lane = tracks[timeline.track(entry)];
    const auto add = [&](std::size_t slice, double fraction) {
      const double part = fraction * (to - from) * per_width;
      if (part < 1e-9) return;
      if (works) lane.values[slice] += part;
      double& lead = leads[lane.track * grid.size() + slice];
      lead += lane.stacks[slice] == node ? part : -part;
      if (lead < 0) {
        lead = -lead;
        lane.stacks[slice] = node;
      }
      if (heap.full > 0) heap.values[slice] = std::fmax(heap.values[slice], timeline.heap_levels[entry]);
    };
    // Nearly every entry of a long run lies in the slice of the one before.
    if (from < grid.start(latest) || to > grid.start(latest + 1)) {
      latest = grid.slice_of(to);
      grid.divide(from, to, add);
    } else {
      add(latest, 1);
    }
  }
  if (heap.full > 0) lanes.push_back(std::move(heap));
  std::ranges::move(tracks, std::back_inserter(lanes));
}

std::vector<Lane> Lanes::within(const Grid& grid) const {
  std::vector<Lane> lanes;
  for (const profile::Counter& counter : profile_.timeline.counters) {
    const double peak = peak_of(counter.values);
    if (peak <= 0 || counter.level == profile::Level::held_cores) continue;
    const bool of_held = counter.level == profile::Level::busy_cores && profile_.held;
    lanes.push_back(level_lane(counter, grid, of_held ? profile_.held->cores : counter.limit.value_or(peak)));
  }
  for (const Lane& band : bands_)
    lanes.push_back({band.name, band.unit, band.full,
                     census_levels(profile_.censuses.times, band.values, grid), band.band});
  add_entries(grid, lanes);
  return lanes;
}

}  // namespace spent::terminal

#include "terminal/profile/lanes.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "base/units.h"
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
    const std::size_t first = next;
    next = std::ranges::upper_bound(times, grid.start(slice + 1)) - times.begin();
    if (first < next) {
      levels[slice] = std::ranges::max(std::span(series).subspan(first, next - first));
    } else if (next > 0 && next < times.size()) {
      levels[slice] = series[next - 1];
    }
  }
  return levels;
}

}  // namespace

Lanes::Lanes(Figures& figures, unsigned threads)
    : profile_(figures.profile),
      sums_(profile_, threads),
      peak_heap_(peak_heap_level(profile_.timeline).value_or(0)) {
  find_bands(figures, threads);
  double first = sums_.extent().from;
  double last = sums_.extent().to;
  const auto take = [&](double from, double to) {
    first = std::min(first, from);
    last = std::max(last, to);
  };
  for (const profile::Counter& counter : profile_.timeline.counters) {
    if (!counter.times.empty()) take(counter.times.front(), counter.times.back());
  }
  if (const std::vector<double>& times = profile_.censuses.times; !times.empty())
    take(times.front(), times.back());
  if (first < last && std::isfinite(last - first)) extent_ = {first, last};
}

void Lanes::find_bands(Figures& figures, unsigned threads) {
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
  std::vector<std::size_t> of_node(profile_.tree.size());
  for (profile::NodeId node(1); node < of_node.size(); node = profile::NodeId(node + 1)) {
    if (const profile::FunctionId band = profile_.symbols[profile_.tree.frame(node)].function; band.valid())
      of_node[node] = of_function[band];
  }
  in_batches(censuses.times.size(), 1024, threads, [&](std::size_t census) {
    double whole = 0;
    for (std::size_t reading = census == 0 ? 0 : censuses.ends[census - 1]; reading < censuses.ends[census];
         ++reading) {
      whole += censuses.bytes[reading];
      if (const std::size_t band = of_node[censuses.bands[reading]]; band != 0)
        bands_[band].values[census] += censuses.bytes[reading];
    }
    bands_.front().values[census] = whole;
  });
}

void Lanes::add_entries(const Grid& grid, std::vector<Lane>& lanes) const {
  if (sums_.empty()) return;
  Lane heap{"vector heap", std::string(unit::kBytes), peak_heap_, std::vector<double>(grid.size(), NAN)};
  const std::vector<TrackWork> cells = sums_.within(grid);
  std::vector<Lane> tracks;
  for (profile::TrackId track(0); track < track_count(profile_); track = profile::TrackId(track + 1)) {
    Lane& lane =
        tracks.emplace_back(Lane{.name = profile_.tracks.empty() ? "running" : profile_.tracks[track].name,
                                 .unit = std::string(unit::kFraction),
                                 .track = track});
    for (std::size_t slice = 0; slice < grid.size(); ++slice) {
      const TrackWork& work = cells[track * grid.size() + slice];
      lane.values.push_back(work.busy / grid.width());
      lane.stacks.push_back(work.stack);
      heap.values[slice] = std::fmax(heap.values[slice], work.heap_level);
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

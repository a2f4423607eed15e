#include "terminal/profile/lanes.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "base/units.h"
#include "profile/aggregate.h"
#include "profile/bands.h"
#include "profile/over_time.h"
#include "profile/timeline.h"

namespace spent::terminal {
namespace {

using profile::Grid;

constexpr std::size_t kBands = 30;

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

}  // namespace

Lanes::Lanes(const Figures& figures)
    : profile_(figures.profile),
      loads_(figures.sums.loads()),
      peak_heap_(peak_heap_level(profile_.timeline).value_or(0)),
      threads_(figures.sums.threads()) {
  find_bands(figures);
  double first = loads_.extent().from;
  double last = loads_.extent().to;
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

void Lanes::find_bands(const Figures& figures) {
  const profile::Censuses& censuses = profile_.censuses;
  const auto heap = std::ranges::find(profile_.metrics, profile::Adding::peak, &profile::Metric::adding);
  if (heap == profile_.metrics.end() || censuses.times.empty()) return;
  const std::vector<profile::Row> rows =
      top_rows(figures.sums, *heap, profile::Grouping::function, profile::Order::self, kBands);
  const double peak = heap->total();
  bands_ = {{"(whole heap)", heap->unit, peak}};
  std::vector<std::uint32_t> of_function(profile_.symbols.functions().size());
  for (const profile::Row& row : rows) {
    of_function[row.function] = static_cast<std::uint32_t>(bands_.size());
    bands_.push_back({label(profile_, row), heap->unit, peak, {}, row.function});
  }
  for (profile::NodeId node(1); node < profile_.tree.size(); node = profile::NodeId(node + 1)) {
    const profile::FunctionId band = profile_.symbols[profile_.tree.frame(node)].function;
    if (band.valid() && of_function[band] != 0) band_of_node_.emplace_back(node, of_function[band]);
  }
}

/// The highest reading in each slice, or where it has none, the one before.
void Lanes::add_bands(const Grid& grid, std::vector<Lane>& lanes) const {
  if (bands_.empty()) return;
  const profile::Censuses& censuses = profile_.censuses;
  const std::vector<double>& times = censuses.times;
  const std::size_t first_lane = lanes.size();
  for (const Lane& band : bands_) lanes.emplace_back(band).values.assign(grid.size(), NAN);
  in_parallel(grid.size(), threads_worth(censuses.bands.size(), threads_), [&](std::size_t slice) {
    const std::size_t first = (slice == 0 ? std::ranges::lower_bound(times, grid.start(0))
                                          : std::ranges::upper_bound(times, grid.start(slice))) -
                              times.begin();
    const std::size_t end = std::ranges::upper_bound(times, grid.start(slice + 1)) - times.begin();
    if (first == end && (end == 0 || end == times.size())) return;
    const profile::HeapPeaks peaks = heap_peaks(profile_, std::min(first, end - 1), end);
    lanes[first_lane].values[slice] = peaks.whole;
    for (const auto& [node, band] : band_of_node_) {
      double& value = lanes[first_lane + band].values[slice];
      value = std::fmax(value, peaks.of_node[node]);
    }
  });
}

void Lanes::add_entries(const Grid& grid, std::vector<Lane>& lanes) const {
  if (loads_.empty()) return;
  if (peak_heap_ > 0)
    lanes.push_back({"vector heap", std::string(unit::kBytes), peak_heap_, loads_.heap_levels(grid)});
  std::vector<std::vector<double>> shares = loads_.working_shares(grid);
  for (profile::TrackId track(0); track < shares.size(); track = profile::TrackId(track + 1)) {
    lanes.push_back({.name = profile_.tracks.empty() ? "running" : profile_.tracks[track].name,
                     .unit = std::string(unit::kFraction),
                     .values = std::move(shares[track]),
                     .track = track});
  }
}

std::vector<Lane> Lanes::within(const Grid& grid) const {
  std::vector<Lane> lanes;
  for (const profile::Counter& counter : profile_.timeline.counters) {
    const double peak = peak_of(counter.values);
    if (peak <= 0 || counter.level == profile::Level::held_cores) continue;
    const bool of_held = counter.level == profile::Level::busy_cores && profile_.held;
    lanes.push_back(level_lane(counter, grid, of_held ? profile_.held->cores : counter.limit.value_or(peak)));
  }
  add_bands(grid, lanes);
  add_entries(grid, lanes);
  return lanes;
}

}  // namespace spent::terminal

#include "views/profile/small_timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "base/units.h"
#include "profile/aggregate.h"
#include "profile/over_time.h"
#include "profile/track_loads.h"
#include "views/table.h"

namespace spent::views {
namespace {

using profile::Level;

constexpr std::size_t kTracksShown = 8;
constexpr double kLeastTrackShare = 0.01;
constexpr std::size_t kNameWidth = 26;
constexpr std::size_t kOtherColumns = 18;

/// Unlike a sparkline's, its scale is given, and nothing is blank.
std::string level_line(const std::vector<double>& values, double full) {
  constexpr std::array kSteps{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string line;
  for (const double value : values) {
    const double eighths = std::isnan(value) ? 0 : std::clamp(8 * share(value, full), 0.0, 8.0);
    line += kSteps.at(static_cast<std::size_t>(eighths < 0.2 ? 0 : std::max(1.0, std::round(eighths))));
  }
  return "▕" + line + "▏";
}

void add_counters(const profile::Profile& profile, const profile::Grid& grid,
                  std::vector<Table::Cells>& rows) {
  for (const profile::Counter& counter : profile.timeline.counters) {
    if (counter.level != Level::busy_cores && counter.level != Level::memory &&
        counter.level != Level::gpu_use)
      continue;
    double peak = 0;
    for (const double value : counter.values) peak = std::fmax(peak, value);
    const double full = counter.level == Level::gpu_use                      ? 100
                        : counter.level == Level::busy_cores && profile.held ? profile.held->cores
                                                                             : counter.limit.value_or(peak);
    if (full <= 0 || rows.size() >= kTracksShown) continue;
    rows.push_back(
        {counter.name, level_line(mean_levels(counter, grid), full),
         "of " + format_quantity(counter.level == Level::busy_cores ? std::ceil(full) : full, counter.unit)});
  }
}

}  // namespace

bool print_small_timeline(Output& out, const Terminal& terminal, const profile::Sums& sums,
                          const profile::Metric& metric) {
  const profile::Profile& profile = sums.profile();
  if (profile.timeline.starts.empty() || profile.duration_metric() == nullptr) return false;
  if (profile.tracks.size() < 2 && profile.timeline.counters.empty()) return false;
  const double end = timeline_end(sums);
  const profile::Grid grid(
      0, end, std::clamp<std::size_t>(terminal.prose_width(), 60, 100) - kNameWidth - kOtherColumns);
  std::vector<Table::Cells> rows;
  add_counters(profile, grid, rows);

  std::size_t more = 0;
  if (profile.tracks.size() > 1 && !sums.track_totals(metric).empty()) {
    std::vector<profile::Row> tracks = top_rows(sums, metric, profile::Grouping::track, profile::Order::self);
    const double least = kLeastTrackShare * tracks.front().self;
    std::erase_if(tracks, [&](const profile::Row& track) { return track.self < least; });
    tracks.resize(std::min(tracks.size(), kTracksShown));
    more = profile.tracks.size() - tracks.size();
    std::ranges::sort(tracks, {}, &profile::Row::group);
    const std::vector<std::vector<double>> loads = sums.loads().working_shares(grid);
    for (const profile::Row& track : tracks)
      rows.push_back({elide_middle(visible(track.name), kNameWidth), level_line(loads[track.group], 1),
                      format_quantity(track.self, metric.unit)});
  }
  if (rows.empty()) return false;
  out.put('\n');
  write_table(out,
              Table::of({{.heading = "over time"},
                         {.heading = " 0 to " + format_quantity(end, unit::kMicroseconds),
                          .style = Style::accent,
                          .indented = true},
                         {.heading = " ", .unit = std::string(unit::kCount)}},
                        std::move(rows)),
              TableFormat::table, terminal);
  if (more > 0) print_note(out, terminal, count_of(static_cast<double>(more), "more track") + ".");
  return true;
}

}  // namespace spent::views

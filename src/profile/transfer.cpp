#include "profile/transfer.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/places.h"
#include "profile/column_mover.h"
#include "profile/timeline.h"
#include "profile/tracks.h"

namespace spent::profile {
namespace {

std::vector<TrackCost> moved(std::vector<TrackCost> costs, const Destinations& destinations) {
  for (TrackCost& cost : costs)
    cost = {destinations.tracks[cost.track], destinations.nodes[cost.node], cost.value};
  std::erase_if(costs, [](const TrackCost& cost) { return !cost.track.valid() || !cost.node.valid(); });
  return costs;
}

/// Nothing if all are kept.
std::optional<std::vector<std::uint32_t>> kept_entries(const Timeline& timeline,
                                                       const Destinations& destinations, unsigned threads) {
  const bool all_tracks = std::ranges::all_of(destinations.tracks, &TrackId::valid);
  if (timeline.nodes.empty() || (all_tracks && std::ranges::all_of(destinations.nodes, &NodeId::valid)))
    return std::nullopt;
  const auto stack_is_kept = [to = destinations.nodes.data(), nodes = timeline.nodes.data()](
                                 std::size_t entry) { return to[nodes[entry]].valid(); };
  if (all_tracks) return places_where(timeline.nodes.size(), threads, stack_is_kept);
  return places_where(timeline.nodes.size(), threads, [&](std::size_t entry) {
    return (int{stack_is_kept(entry)} & int{destinations.tracks[timeline.track(entry)].valid()}) != 0;
  });
}

/// False if the track is dropped. What is of a whole run stays so, unless that run is a single track.
bool move_track(TrackId& track, const Destinations& destinations) {
  if (!track.valid() && destinations.tracks.size() > 1) return true;
  track = destinations.tracks[track.valid() ? track : TrackId(0)];
  return track.valid();
}

}  // namespace

Profile empty_like(const Profile& profile) {
  Profile empty{
      .name = profile.name,
      .info = profile.info,
      .default_metric = profile.default_metric,
      .timeline = {.holds_events = profile.timeline.holds_events, .axis_note = profile.timeline.axis_note},
      .column_unit = profile.column_unit,
      .lines_include_unplaced_callees = profile.lines_include_unplaced_callees,
      .how_to_get_lines = profile.how_to_get_lines,
      .how_to_get_exact = profile.how_to_get_exact};
  for (const Metric& metric : profile.metrics) {
    empty.metrics.push_back(
        {metric.name, metric.unit, metric.role, metric.adding, metric.accuracy, metric.label});
  }
  return empty;
}

void transfer_costs(const Profile& from, const Destinations& destinations, const Profile& to,
                    Metric& metric) {
  from.require_stacks();
  const Metric& source = from.metric(metric.name);
  const bool all_tracks = std::ranges::all_of(destinations.tracks, &TrackId::valid);
  const std::vector<double> of_some =
      all_tracks ? std::vector<double>() : selves_in_tracks(from, source, destinations.tracks);
  const std::vector<double>& selves = all_tracks ? source.self : of_some;
  // With room for add() to grow it, each part is cleared just before it is written, and is still in the
  // cache.
  reserve_more(metric.self, to.tree.size() + std::min(to.tree.size() / 8, kLargestStep));
  for (std::size_t node = 0; node < destinations.nodes.size(); ++node) {
    if (destinations.nodes[node].valid()) metric.add(destinations.nodes[node], selves[node]);
  }
  metric.self.resize(to.tree.size());
}

void transfer_timeline(const Profile& from, const Destinations& destinations, Profile& to, unsigned threads) {
  const Timeline& timeline = from.timeline;
  ColumnMover mover(timeline.nodes.size(), kept_entries(timeline, destinations, threads));
  const SampleValues starts = entry_starts(from);
  mover.add_ids(timeline.nodes, destinations.nodes, to.timeline.nodes);
  if (to.tracks.size() > 1) mover.add_ids(timeline.tracks, destinations.tracks, to.timeline.tracks);
  mover.add_values(starts, destinations.start, to.timeline.starts);
  mover.add_values(timeline.heap_levels, 0, to.timeline.heap_levels);
  mover.add_values(timeline.detail_indexes, static_cast<double>(to.timeline.details.size()),
                   to.timeline.detail_indexes);
  for (Metric& metric : to.metrics)
    mover.add_values(from.metric(metric.name).per_sample, 0, metric.per_sample);
  mover.run(threads);
  to.timeline.details.insert(to.timeline.details.end(), timeline.details.begin(), timeline.details.end());

  for (Marker marker : timeline.markers) {
    marker.time += destinations.start;
    if (move_track(marker.track, destinations)) to.timeline.markers.push_back(std::move(marker));
  }
  for (Counter counter : timeline.counters) {
    for (double& time : counter.times) time += destinations.start;
    if (move_track(counter.track, destinations)) to.timeline.counters.push_back(std::move(counter));
  }
}

void transfer_track_costs(const Profile& from, const Destinations& destinations, Profile& to,
                          bool has_all_samples) {
  if (to.tracks.size() < 2) return;
  for (Metric& metric : to.metrics) {
    if (!divides_by_track(to, metric)) continue;
    const Metric& source = from.metric(metric.name);
    const bool on_timeline = has_all_samples || (!metric.per_sample.empty() && !source.per_sample.empty());
    const std::vector<TrackCost> costs =
        moved(on_timeline ? source.by_track : track_costs(from, source), destinations);
    metric.by_track.insert(metric.by_track.end(), costs.begin(), costs.end());
  }
}

}  // namespace spent::profile

#include "profile/transfer.h"

#include <algorithm>
#include <utility>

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

std::vector<std::uint32_t> kept_entries(const Timeline& timeline, const Destinations& destinations) {
  std::vector<std::uint32_t> kept(timeline.nodes.size());
  std::size_t count = 0;
  for (std::uint32_t entry = 0; entry < kept.size(); ++entry) {
    kept[count] = entry;
    count += int{destinations.nodes[timeline.nodes[entry]].valid()} *
             int{destinations.tracks[timeline.track(entry)].valid()};
  }
  kept.resize(count);
  return kept;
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

void transfer_costs(const Profile& from, const Destinations& destinations, Profile& to) {
  from.require_stacks();
  const bool all_tracks = std::ranges::all_of(destinations.tracks, &TrackId::valid);
  for (Metric& metric : to.metrics) {
    const Metric& source = from.metric(metric.name);
    if (all_tracks) {
      metric.self.resize(to.tree.size());
      for (std::size_t node = 0; node < destinations.nodes.size(); ++node) {
        if (destinations.nodes[node].valid()) metric.self[destinations.nodes[node]] += source.self[node];
      }
    } else {
      for (const TrackCost& cost : moved(track_costs(from, source), destinations))
        metric.add(cost.node, cost.value);
    }
  }
}

void transfer_timeline(const Profile& from, const Destinations& destinations, Profile& to) {
  const Timeline& timeline = from.timeline;
  const std::vector<std::uint32_t> kept = kept_entries(timeline, destinations);
  const auto move_ids = [&](const auto& ids, const auto& destination_of, auto& into) {
    into.resize(into.size() + kept.size());
    std::ranges::transform(kept, into.end() - std::ssize(kept),
                           [&](std::uint32_t entry) { return destination_of[ids(entry)]; });
  };
  move_ids([&](std::size_t entry) { return timeline.nodes[entry]; }, destinations.nodes, to.timeline.nodes);
  if (to.tracks.size() > 1)
    move_ids([&](std::size_t entry) { return timeline.track(entry); }, destinations.tracks,
             to.timeline.tracks);
  const auto copy_kept = [&](const SampleValues& values, SampleValues& into, double offset = 0) {
    into.append(values, kept, offset);
  };
  for (Metric& metric : to.metrics) copy_kept(from.metric(metric.name).per_sample, metric.per_sample);
  if (timeline.starts.empty()) {
    copy_kept(entry_starts(from), to.timeline.starts, destinations.start);
  } else {
    copy_kept(timeline.starts, to.timeline.starts, destinations.start);
  }
  copy_kept(timeline.heap_levels, to.timeline.heap_levels);
  copy_kept(timeline.detail_indexes, to.timeline.detail_indexes,
            static_cast<double>(to.timeline.details.size()));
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

void transfer_track_costs(const Profile& from, const Destinations& destinations, Profile& to) {
  if (to.tracks.size() < 2) return;
  for (Metric& metric : to.metrics) {
    if (!divides_by_track(to, metric)) continue;
    const Metric& source = from.metric(metric.name);
    const bool on_timeline = !metric.per_sample.empty() && !source.per_sample.empty();
    const std::vector<TrackCost> costs =
        moved(on_timeline ? source.by_track : track_costs(from, source), destinations);
    metric.by_track.insert(metric.by_track.end(), costs.begin(), costs.end());
  }
}

}  // namespace spent::profile

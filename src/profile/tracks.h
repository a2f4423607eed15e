#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "profile/profile.h"

/// Queries by track. A profile that names no track counts as having one.
namespace spent::profile {

std::size_t track_count(const Profile& profile);

/// Whether the metric's stacks can be told apart by track. A census of the heap is of all tracks at once.
bool divides_by_track(const Profile& profile, const Metric& metric);

/// Calls visit(TrackCost) with every part of the metric's cost. A track and a stack may come many times.
template <class Visit>
void for_each_track_cost(const Profile& profile, const Metric& metric, Visit visit) {
  if (track_count(profile) == 1) {
    for (std::size_t node = 0; node < metric.self.size(); ++node)
      visit(TrackCost{TrackId(0), NodeId(node), metric.self[node]});
    return;
  }
  for (std::size_t first = 0; first < metric.per_sample.size(); first += SampleValues::kBlock) {
    const SampleRun<double> values = metric.per_sample.run_from(first);
    const TrackId* tracks = &profile.timeline.tracks[first];
    const NodeId* nodes = &profile.timeline.nodes[first];
    for (std::size_t at = 0, count = std::min(metric.per_sample.size() - first, SampleValues::kBlock);
         at < count; ++at)
      visit(TrackCost{tracks[at], nodes[at], values[at]});
  }
  for (const TrackCost& cost : metric.by_track) visit(cost);
}

/// Each stack's own cost in each track that has any, in the order in which they first occur.
std::vector<TrackCost> track_costs(const Profile& profile, const Metric& metric);

/// The cost of each track; empty if that is unknown.
std::vector<double> track_totals(const Profile& profile, const Metric& metric);

/// For each track, whether its name has the text. Throws Error, with the choices, if none has.
std::vector<bool> tracks_named(const Profile& profile, std::string_view text);

/// A number for each track that tells the threads apart: the file's own, unless some have none or merged
/// files use the same ones, and then the track's index. Empty for a single track without a number.
std::vector<std::int64_t> lane_numbers(const Profile& profile);

}  // namespace spent::profile

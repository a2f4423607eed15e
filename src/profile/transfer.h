#pragma once

#include <vector>

#include "profile/profile.h"

/// Moving cost from one profile into another, which is what filtering and merging share.
namespace spent::profile {

/// The header and the metrics' descriptions, with no stacks and no cost.
Profile empty_like(const Profile& profile);

/// Where the things of one profile go in another. An invalid id drops the node's own cost, or the track.
struct Destinations {
  std::vector<NodeId> nodes;
  std::vector<TrackId> tracks;  ///< As many as track_count().
  double start = 0;             ///< Microseconds: where its time 0 lies on the other's clock.
};

/// Adds each stack's own cost to a metric of `to`, from the one of that name.
void transfer_costs(const Profile& from, const Destinations& destinations, const Profile& to, Metric& metric);

/// Appends the entries, counters and markers. Starts are written out even where `from` only implies them.
void transfer_timeline(const Profile& from, const Destinations& destinations, Profile& to,
                       unsigned threads = 1);

/// Tells the tracks of the cost that the timeline of `to` does not hold, once that timeline is complete.
/// With `has_all_samples`, the caller says that it lacks no column of `from`, even if it is empty.
void transfer_track_costs(const Profile& from, const Destinations& destinations, Profile& to,
                          bool has_all_samples = false);

}  // namespace spent::profile

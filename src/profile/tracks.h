#pragma once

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

/// Each stack's own cost in the tracks that are valid here, which has an id for each.
std::vector<double> selves_in_tracks(const Profile& profile, const Metric& metric,
                                     const std::vector<TrackId>& tracks);

/// Each stack's own cost in each track that has any, in the order in which they first occur.
std::vector<TrackCost> track_costs(const Profile& profile, const Metric& metric);

/// The cost of each track; empty if that is unknown.
std::vector<double> track_totals(const Profile& profile, const Metric& metric, unsigned threads = 1);

/// For each track, whether its name has the text. Throws Error, with the choices, if none has.
std::vector<bool> tracks_named(const Profile& profile, std::string_view text);

/// A number for each track that tells the threads apart: the file's own, unless some have none or merged
/// files use the same ones, and then the track's index. Empty for a single track without a number.
std::vector<std::int64_t> lane_numbers(const Profile& profile);

}  // namespace spent::profile

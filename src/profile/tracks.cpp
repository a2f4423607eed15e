#include "profile/tracks.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "base/keyed_sums.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent::profile {
namespace {

bool threads_are_numbered_apart(const std::vector<Track>& tracks) {
  absl::flat_hash_map<std::int64_t, std::uint32_t> parts;
  return std::ranges::all_of(tracks, [&](const Track& track) {
    return track.thread && parts.try_emplace(*track.thread, track.part).first->second == track.part;
  });
}

}  // namespace

std::size_t track_count(const Profile& profile) { return std::max<std::size_t>(profile.tracks.size(), 1); }

bool divides_by_track(const Profile& profile, const Metric& metric) {
  return track_count(profile) == 1 || metric.adding != Adding::peak;
}

std::vector<TrackCost> track_costs(const Profile& profile, const Metric& metric) {
  std::vector<TrackCost> costs;
  absl::flat_hash_map<std::uint64_t, std::size_t> indexes;
  for_each_track_cost(profile, metric, [&](const TrackCost& cost) {
    if (cost.value == 0) return;
    const auto [index, added] =
        indexes.try_emplace(std::uint64_t{cost.track} << 32 | cost.node, costs.size());
    if (added) costs.push_back({cost.track, cost.node});
    costs[index->second].value += cost.value;
  });
  return costs;
}

std::vector<double> track_totals(const Profile& profile, const Metric& metric) {
  if (track_count(profile) == 1) return {metric.total()};
  if (!metric.stated.track_totals.empty() || !divides_by_track(profile, metric))
    return metric.stated.track_totals;
  KeyedSums sums(profile.tracks.size());
  for_each_track_cost(profile, metric, [&, turn = std::size_t{0}](const TrackCost& cost) mutable {
    sums.add(cost.track, cost.value, turn++);
  });
  std::vector<double> totals(profile.tracks.size());
  for (std::size_t track = 0; track < totals.size(); ++track) totals[track] = sums.take(track);
  return totals;
}

std::vector<bool> tracks_named(const Profile& profile, std::string_view text) {
  if (profile.tracks.empty())
    throw Error(
        with_remedy("this profile does not tell threads or processes apart", Remedy::leave_out_track));
  std::vector<bool> named;
  named.reserve(profile.tracks.size());
  for (const Track& track : profile.tracks) named.push_back(contains(track.name, text));
  if (std::ranges::count(named, true) > 0) return named;

  constexpr std::size_t kListed = 20;
  std::string message = fmt::format("no track's name has {}; the tracks are:", excerpt(text));
  for (std::size_t track = 0; track < std::min(named.size(), kListed); ++track)
    message += "\n  " + visible(profile.tracks[track].name);
  throw Error(named.size() > kListed ? message + "\n  …" : message);
}

std::vector<std::int64_t> lane_numbers(const Profile& profile) {
  std::vector<std::int64_t> lanes;
  if (threads_are_numbered_apart(profile.tracks)) {
    for (const Track& track : profile.tracks) lanes.push_back(track.thread.value_or(0));
  } else if (profile.tracks.size() > 1) {
    lanes.resize(profile.tracks.size());
    std::iota(lanes.begin(), lanes.end(), 0);
  }
  return lanes;
}

}  // namespace spent::profile

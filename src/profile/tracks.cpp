#include "profile/tracks.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <utility>

#include "base/keyed_sums.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/threads.h"

namespace spent::profile {
namespace {

/// Calls visit(entry, its cost) for the entries from `first`, which starts a block, up to `end`.
template <class Visit>
void for_each_sample(const Profile& profile, const Metric& metric, std::size_t first, std::size_t end,
                     Visit visit) {
  for (; first < end; first += SampleValues::kBlock) {
    const SampleRun<double> values = metric.per_sample.run_from(first);
    const TrackId* tracks = &profile.timeline.tracks[first];
    const NodeId* nodes = &profile.timeline.nodes[first];
    for (std::size_t at = 0, count = std::min(end - first, SampleValues::kBlock); at < count; ++at)
      visit(first + at, TrackCost{tracks[at], nodes[at], values[at]});
  }
}

template <class Visit>
void for_each_track_cost(const Profile& profile, const Metric& metric, Visit visit) {
  if (track_count(profile) == 1) {
    for (std::size_t node = 0; node < metric.self.size(); ++node)
      visit(TrackCost{TrackId(0), NodeId(node), metric.self[node]});
    return;
  }
  for_each_sample(profile, metric, 0, metric.per_sample.size(),
                  [&](std::size_t /*entry*/, const TrackCost& cost) { visit(cost); });
  for (const TrackCost& cost : metric.by_track) visit(cost);
}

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

std::vector<double> selves_in_tracks(const Profile& profile, const Metric& metric,
                                     const std::vector<TrackId>& tracks) {
  std::vector<double> selves(profile.tree.size());
  for_each_track_cost(profile, metric, [&](const TrackCost& cost) {
    // Tracks take turns, so a branch would often be mispredicted.
    selves[cost.node] += std::array{0.0, cost.value}[tracks[cost.track].valid() ? 1 : 0];
  });
  return selves;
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

std::vector<double> track_totals(const Profile& profile, const Metric& metric, unsigned threads) {
  if (track_count(profile) == 1) return {metric.total()};
  if (!metric.stated.track_totals.empty() || !divides_by_track(profile, metric))
    return metric.stated.track_totals;
  // The parts are the same for any number of threads, and so is the rounding.
  constexpr std::size_t kPart = 64 * SampleValues::kBlock;
  const std::size_t entries = metric.per_sample.size();
  std::vector parts((entries + kPart - 1) / kPart, KeyedSums(profile.tracks.size()));
  in_stretches(entries, kPart, threads, [&](std::size_t first, std::size_t end) {
    KeyedSums sums(profile.tracks.size());  // Away from the other threads' sums.
    for_each_sample(profile, metric, first, end, [&](std::size_t entry, const TrackCost& cost) {
      sums.add(cost.track, cost.value, entry);
    });
    parts[first / kPart] = sums;
  });
  std::vector<double> totals(profile.tracks.size());
  for (KeyedSums& part : parts) {
    for (std::size_t track = 0; track < totals.size(); ++track) totals[track] += part.take(track);
  }
  for (const TrackCost& cost : metric.by_track) totals[cost.track] += cost.value;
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

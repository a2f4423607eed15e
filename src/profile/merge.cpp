#include "profile/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/units.h"
#include "profile/aggregate.h"
#include "profile/symbol_map.h"
#include "profile/timeline.h"
#include "profile/tracks.h"
#include "profile/transfer.h"

namespace spent::profile {
namespace {

void add_stated(const Profile& part, const Metric& from, const std::vector<NodeId>& nodes,
                SymbolMap& translate, Stated& sum) {
  sum.add(from.stated, nodes, translate);
  sum.total = sum.total.value_or(0) + from.total();
  for (const double total : track_totals(part, from)) sum.track_totals.push_back(total);
  if (from.accuracy == Accuracy::exact) return;
  const std::vector<double> selves = frame_selves(part, from);
  for (std::size_t frame = 0; frame < selves.size(); ++frame)
    sum.frame_selves[translate(FrameId(frame))] += selves[frame];
}

/// Queries prefer stated figures, so those of only some parts would pass for the sum of all.
bool stated_alike(const Metric& one, const Metric& other) {
  return one.accuracy == other.accuracy && one.stated.node_totals.empty() == other.stated.node_totals.empty();
}

void drop_partial_figures(std::span<const Part> parts, std::size_t tracks, Metric& sum) {
  if (sum.stated.track_totals.size() != tracks) sum.stated.track_totals.clear();
  const Metric& first = parts.front().profile->metric(sum.name);
  if (std::ranges::all_of(
          parts, [&](const Part& part) { return stated_alike(first, part.profile->metric(sum.name)); }))
    return;
  sum.stated = {.total = sum.stated.total, .track_totals = sum.stated.track_totals};
  sum.accuracy = Accuracy::estimated;
}

/// Processes take their censuses at different moments, so the nth of each are added.
class CensusSum {
 public:
  void add(const Censuses& censuses, const Destinations& destinations) {
    times_.resize(std::max(times_.size(), censuses.times.size()));
    bands_.resize(times_.size());
    std::size_t reading = 0;
    for (std::size_t census = 0; census < censuses.times.size(); ++census) {
      times_[census] = std::max(times_[census], destinations.start + censuses.times[census]);
      for (; reading < censuses.ends[census]; ++reading) {
        bands_[census][destinations.nodes[censuses.bands[reading]]] += censuses.bytes[reading];
      }
    }
  }

  Censuses result() const {
    Censuses sum;
    for (std::size_t census = 0; census < times_.size(); ++census) {
      sum.times.push_back(std::max(times_[census], census == 0 ? 0 : sum.times.back()));
      for (const auto& [band, bytes] : bands_[census]) {
        sum.bands.emplace_back(band);
        sum.bytes.push_back(bytes);
      }
      sum.ends.push_back(static_cast<std::uint32_t>(sum.bands.size()));
    }
    return sum;
  }

 private:
  std::vector<double> times_;
  std::vector<std::map<std::size_t, double>> bands_;
};

/// Percentages of different wholes cannot be added.
void drop_percentages(Profile& profile) {
  const auto is_percent = [](const Metric& metric) { return metric.unit == unit::kPercent; };
  if (!std::ranges::all_of(profile.metrics, is_percent)) profile.remove_metrics(is_percent);
}

/// A column that only some of the parts had does not line up with the entries.
void drop_partial_columns(Profile& sum) {
  const auto drop_if_partial = [&](SampleValues& values) {
    if (values.size() != sum.timeline.nodes.size()) values = {};
  };
  for (Metric& metric : sum.metrics) drop_if_partial(metric.per_sample);
  drop_if_partial(sum.timeline.starts);
  drop_if_partial(sum.timeline.heap_levels);
  drop_if_partial(sum.timeline.detail_indexes);
}

/// Returns where each of the part's tracks went.
std::vector<TrackId> add_tracks(const Part& part, std::uint32_t number, Profile& sum) {
  std::vector<TrackId> ids;
  const Track& whole = part.track;
  for (Track track : part.profile->tracks.empty() ? std::vector<Track>(1) : part.profile->tracks) {
    track.name = whole.name + (whole.name.empty() || track.name.empty() ? "" : ": ") + track.name;
    if (track.group.empty()) track.group = whole.group;
    if (track.host.empty()) track.host = whole.host;
    if (!track.process) track.process = whole.process;
    if (!track.thread) track.thread = whole.thread;
    if (!track.rank) track.rank = whole.rank;
    track.part = number;
    ids.push_back(sum.add_track(std::move(track)));
  }
  return ids;
}

/// Adds the part's stacks, costs and stated figures, and says in `destinations` where its nodes went.
void add_stacks(const Profile& part, Destinations& destinations, Profile& sum) {
  SymbolMap translate(part.symbols, sum.symbols);
  for (FrameId frame(0); frame < part.symbols.frames().size(); frame = FrameId(frame + 1)) translate(frame);
  std::vector<NodeId>& nodes = destinations.nodes = {kRoot};
  for (NodeId node(1); node < part.tree.size(); node = NodeId(node + 1))
    nodes.push_back(sum.tree.child(nodes[part.tree.parent(node)], translate(part.tree.frame(node))));
  for (Metric& metric : sum.metrics) transfer_costs(part, destinations, sum, metric);
  for (Metric& metric : sum.metrics)
    add_stated(part, part.metric(metric.name), nodes, translate, metric.stated);
}

void join_timelines(std::span<const Part> parts, const std::vector<Destinations>& destinations,
                    Profile& sum) {
  // The order of only some parts' samples would pass for that of all.
  const auto lacks_order = [](const Part& part) {
    const Profile& profile = *part.profile;
    return profile.timeline.nodes.empty() && profile.tree.size() > 1 && profile.censuses.times.empty();
  };
  if (std::ranges::any_of(parts, lacks_order)) return;
  for (std::size_t part = 0; part < parts.size(); ++part)
    transfer_timeline(*parts[part].profile, destinations[part], sum);
  drop_partial_columns(sum);
  sort_by_start(sum);
  std::ranges::stable_sort(sum.timeline.markers, {}, &Marker::time);
}

}  // namespace

bool same_metrics(const Profile& one, const Profile& other) {
  return one.metrics.size() == other.metrics.size() &&
         std::ranges::all_of(one.metrics, [&](const Metric& metric) {
           const Metric* twin = other.find_metric(metric.name);
           return twin != nullptr && twin->unit == metric.unit && twin->adding == metric.adding;
         });
}

Profile merged(std::span<const Part> parts, std::string name) {
  const Profile& first = *parts.front().profile;
  Profile sum = empty_like(first);
  sum.name = std::move(name);
  drop_percentages(sum);
  CensusSum censuses;
  std::vector<Destinations> destinations;
  for (const Part& part : parts) {
    const Profile& profile = *part.profile;
    if (!same_metrics(first, profile)) {
      throw Error(
          fmt::format("profiles with different metrics or units cannot be added: one has {}; another has {}",
                      first.metric_names(), profile.metric_names()));
    }
    const auto number = static_cast<std::uint32_t>(destinations.size());
    destinations.push_back({.tracks = add_tracks(part, number, sum), .start = part.start});
    add_stacks(profile, destinations.back(), sum);
    censuses.add(profile.censuses, destinations.back());
    sum.warnings.insert(sum.warnings.end(), profile.warnings.begin(), profile.warnings.end());
    // Only what holds for every part describes the sum.
    std::erase_if(sum.info,
                  [&](const auto& entry) { return entry.second != member(profile.info, entry.first); });
  }
  sum.censuses = censuses.result();
  join_timelines(parts, destinations, sum);
  for (std::size_t part = 0; part < parts.size(); ++part)
    transfer_track_costs(*parts[part].profile, destinations[part], sum);
  for (Metric& metric : sum.metrics) {
    drop_partial_figures(parts, sum.tracks.size(), metric);
    if (metric.adding == Adding::peak && parts.size() > 1) metric.accuracy = Accuracy::estimated;
  }
  sum.finish();
  return sum;
}

void start_on_one_clock(std::span<Part> parts) {
  std::optional<double> earliest;
  for (const Part& part : parts) {
    const std::optional<double>& origin = part.profile->timeline.origin;
    if (origin && (!earliest || origin < earliest)) earliest = origin;
  }
  if (!earliest) return;
  for (Part& part : parts) part.start = part.profile->timeline.origin.value_or(*earliest) - *earliest;
}

}  // namespace spent::profile

#include "profile/filter.h"

#include <algorithm>

#include "base/pattern.h"
#include "profile/symbol_map.h"
#include "profile/tracks.h"
#include "profile/transfer.h"

namespace spent::profile {
namespace {

std::vector<bool> matching_frames(const Symbols& symbols, const std::string& expression,
                                  std::string_view what) {
  std::vector<bool> matches(symbols.frames().size());
  if (expression.empty()) return matches;
  const Pattern pattern(expression, what);
  const auto found_in = [&](std::string_view text) { return !text.empty() && pattern.found_in(text); };
  for (std::size_t index = 0; index < matches.size(); ++index) {
    const Frame& frame = symbols.frames()[index];
    const Function function = frame.function.valid() ? symbols[frame.function] : Function();
    const FileId file = frame.range.valid() ? symbols[frame.range].file : function.file;
    matches[index] = found_in(function.name) || found_in(function.module) || found_in(symbols[file]);
  }
  return matches;
}

/// For each node, whether its stack passes the focus and the ignore pattern.
std::vector<bool> kept_stacks(const Profile& profile, const Filter& filter) {
  const std::vector<bool> focus = matching_frames(profile.symbols, filter.focus, "the focus filter");
  const std::vector<bool> ignore = matching_frames(profile.symbols, filter.ignore, "the ignore filter");
  std::vector<bool> ignored(profile.tree.size());
  std::vector<bool> kept(profile.tree.size(), filter.focus.empty());
  for (NodeId node(1); node < kept.size(); node = NodeId(node + 1)) {
    const NodeId parent = profile.tree.parent(node);
    ignored[node] = ignored[parent] || ignore[profile.tree.frame(node)];
    kept[node] = !ignored[node] && (kept[parent] || focus[profile.tree.frame(node)]);
  }
  return kept;
}

/// Builds the result's tree, and says where each kept stack's own cost goes in it.
std::vector<NodeId> copy_kept_stacks(const Profile& profile, const std::vector<bool>& kept,
                                     const std::string& hide, Profile& result) {
  const std::vector<bool> hidden = matching_frames(profile.symbols, hide, "the hide filter");
  std::vector<bool> needed = kept;
  for (NodeId node(kept.size() - 1); node != kRoot; node = NodeId(node - 1)) {
    if (needed[node]) needed[profile.tree.parent(node)] = true;
  }
  // Hiding joins stacks that the file told apart, so their numbers no longer hold.
  const bool numbered = !profile.node_numbers.empty() && hide.empty();
  if (numbered) result.node_numbers.push_back(0);
  SymbolMap translate(profile.symbols, result.symbols);
  std::vector<NodeId> destinations(kept.size(), kRoot);
  for (NodeId node(1); node < kept.size(); node = NodeId(node + 1)) {
    const NodeId parent = destinations[node] = destinations[profile.tree.parent(node)];
    if (!needed[node] || hidden[profile.tree.frame(node)]) continue;
    const FrameId frame = translate(profile.tree.frame(node));
    destinations[node] = numbered ? result.tree.append(parent, frame) : result.tree.child(parent, frame);
    if (numbered) result.node_numbers.push_back(profile.node_numbers[node]);
  }
  for (std::size_t node = 0; node < kept.size(); ++node) {
    if (!kept[node]) destinations[node] = NodeId();
  }
  return destinations;
}

Censuses kept_bands(const Censuses& censuses, const std::vector<NodeId>& destinations) {
  Censuses kept{.times = censuses.times};
  std::size_t reading = 0;
  for (const std::size_t end : censuses.ends) {
    for (; reading < end; ++reading) {
      const NodeId band = destinations[censuses.bands[reading]];
      if (!band.valid() || band == kRoot) continue;
      kept.bands.push_back(band);
      kept.bytes.push_back(censuses.bytes[reading]);
    }
    kept.ends.push_back(static_cast<std::uint32_t>(kept.bands.size()));
  }
  return kept;
}

/// Unmarks the stacks that cost nothing in the tracks that are kept.
void keep_stacks_of_tracks(const Profile& profile, const std::vector<bool>& tracks, std::vector<bool>& kept) {
  std::vector<bool> used(kept.size());
  for (std::size_t entry = 0; entry < profile.timeline.nodes.size(); ++entry) {
    if (tracks[profile.timeline.track(entry)]) used[profile.timeline.nodes[entry]] = true;
  }
  for (const Metric& metric : profile.metrics) {
    for (const TrackCost& cost : metric.by_track) {
      if (tracks[cost.track]) used[cost.node] = true;
    }
  }
  for (std::size_t node = 0; node < kept.size(); ++node) kept[node] = kept[node] && used[node];
}

void drop_heap_metrics(Profile& profile) {
  profile.remove_metrics([](const Metric& metric) { return metric.adding == Adding::peak; });
  if (profile.metrics.empty()) throw Error("the heap's censuses are of all tracks at once");
}

Profile filtered_in(const Profile& profile, const Filter& filter, const std::vector<bool>& tracks) {
  Profile result = empty_like(profile);
  Destinations destinations;
  for (std::size_t track = 0; track < tracks.size(); ++track) {
    destinations.tracks.push_back(tracks[track] ? TrackId(result.tracks.size()) : TrackId());
    if (tracks[track] && !profile.tracks.empty()) result.add_track(profile.tracks[track]);
  }
  const bool all_tracks = std::ranges::count(tracks, false) == 0;
  std::vector<bool> kept = kept_stacks(profile, filter);
  if (!all_tracks) {
    keep_stacks_of_tracks(profile, tracks, kept);
    drop_heap_metrics(result);
  }
  destinations.nodes = copy_kept_stacks(profile, kept, filter.hide, result);
  transfer_costs(profile, destinations, result);
  transfer_timeline(profile, destinations, result);
  transfer_track_costs(profile, destinations, result);

  if (all_tracks) result.censuses = kept_bands(profile.censuses, destinations.nodes);
  result.timeline.origin = profile.timeline.origin;
  result.benchmark = profile.benchmark;
  result.warnings = profile.warnings;
  if (result.tree.size() == 1 && profile.tree.size() > 1 && !filter.empty())
    result.warnings.emplace_back("the filters leave no stack");
  for (Metric& metric : result.metrics) metric.accuracy = without_stated(metric.accuracy);
  result.finish();
  return result;
}

}  // namespace

Profile filtered(const Profile& profile, const Filter& filter) {
  return filtered_in(
      profile, filter,
      filter.track.empty() ? std::vector(track_count(profile), true) : tracks_named(profile, filter.track));
}

Profile only_tracks(const Profile& profile, const std::vector<bool>& tracks) {
  return filtered_in(profile, {}, tracks);
}

}  // namespace spent::profile

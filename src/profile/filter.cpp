#include "profile/filter.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/pattern.h"
#include "profile/symbol_map.h"
#include "profile/tracks.h"
#include "profile/transfer.h"
#include "profile/window.h"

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

/// For each node, whether its stack passes every focus and the ignore pattern.
std::vector<bool> kept_stacks(const Profile& profile, const Filter& filter) {
  std::vector<bool> kept(profile.tree.size(), true);
  const auto require = [&](const std::string& expression, std::string_view what, bool wanted) {
    if (expression.empty()) return;
    const std::vector<bool> matches = matching_frames(profile.symbols, expression, what);
    std::vector<bool> found(kept.size());
    for (NodeId node(0); node < kept.size(); node = NodeId(node + 1)) {
      found[node] = node != kRoot && (found[profile.tree.parent(node)] || matches[profile.tree.frame(node)]);
      if (found[node] != wanted) kept[node] = false;
    }
  };
  require(filter.focus, "the focus filter", true);
  for (const std::string& focus : filter.also_focus) require(focus, "the focus filter", true);
  require(filter.ignore, "the ignore filter", false);
  return kept;
}

std::vector<bool> hidden_frames(const Symbols& symbols, const Filter& filter) {
  std::vector<bool> hidden = matching_frames(symbols, filter.hide, "the hide filter");
  for (std::size_t index = 0; filter.hide_internals && index < hidden.size(); ++index) {
    const Frame& frame = symbols.frames()[index];
    const Kind kind = frame.function.valid() ? symbols[frame.function].kind : Kind::ordinary;
    if (frame.internal || kind == Kind::internal || kind == Kind::runtime) hidden[index] = true;
  }
  return hidden;
}

/// Each node's parent, once every call of a function that is already open has gone back to the caller of
/// that frame. Hidden frames open nothing.
std::vector<NodeId> parents_without_recursion(const Profile& profile, const std::vector<bool>& hidden) {
  std::vector<NodeId> parents = profile.tree.parents();
  std::vector<std::uint32_t> levels(parents.size());
  // Of the collapsed stack that the walk is in: the node at each level, and the last node of each function.
  std::vector<NodeId> chain(parents.size());
  std::vector<NodeId> latest(profile.symbols.functions().size() + 1);
  std::vector<std::pair<NodeId, NodeId>> displaced;  // From those two, by each open node.
  const auto slot_of = [&](NodeId node) {
    const FrameId frame = profile.tree.frame(node);
    const FunctionId function = profile.symbols[frame].function;
    return function.valid() && !hidden[frame] ? function + 1 : 0;
  };
  walk(
      profile.tree.parents(),
      [&](NodeId node) {
        const std::size_t slot = slot_of(node);
        const NodeId earlier = latest[slot];
        if (slot != 0 && earlier.valid() && levels[earlier] <= levels[parents[node]] &&
            chain[levels[earlier]] == earlier)
          parents[node] = parents[earlier];
        levels[node] = levels[parents[node]] + 1;
        displaced.emplace_back(std::exchange(chain[levels[node]], node), std::exchange(latest[slot], node));
      },
      [&](NodeId node) {
        std::tie(chain[levels[node]], latest[slot_of(node)]) = displaced.back();
        displaced.pop_back();
      });
  return parents;
}

/// Builds the result's tree, and says where each kept stack's own cost goes in it.
std::vector<NodeId> copy_kept_stacks(const Profile& profile, const std::vector<bool>& kept,
                                     const std::vector<bool>& hidden, bool collapse, Profile& result) {
  const std::vector<NodeId> collapsed =
      collapse ? parents_without_recursion(profile, hidden) : std::vector<NodeId>();
  const std::vector<NodeId>& parents = collapse ? collapsed : profile.tree.parents();
  std::vector<bool> needed = kept;
  for (NodeId node(kept.size() - 1); node != kRoot; node = NodeId(node - 1)) {
    if (needed[node]) needed[parents[node]] = true;
  }
  // Hiding and collapsing join stacks that the file told apart, so their numbers no longer hold.
  const bool joins = collapse || std::ranges::count(hidden, true) > 0;
  const bool numbered = !profile.node_numbers.empty() && !joins;
  if (numbered) result.node_numbers.push_back(0);
  SymbolMap translate(profile.symbols, result.symbols);
  std::vector<NodeId> destinations(kept.size(), kRoot);
  for (NodeId node(1); node < kept.size(); node = NodeId(node + 1)) {
    const NodeId parent = destinations[node] = destinations[parents[node]];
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

/// For a filter that changes the total of no stack that it leaves.
void keep_stated_totals(const Profile& profile, const std::vector<bool>& hidden,
                        const std::vector<NodeId>& destinations, Profile& result) {
  for (Metric& metric : result.metrics) {
    const Stated& stated = profile.metric(metric.name).stated;
    if (stated.node_totals.empty()) continue;
    metric.stated.total = stated.total;
    for (NodeId node(0); node < destinations.size(); node = NodeId(node + 1)) {
      if (node == kRoot || !hidden[profile.tree.frame(node)])
        item_at(metric.stated.node_totals, destinations[node]) += stated.node_totals[node];
    }
  }
}

/// Says in the header what no pattern does, since a page or an export outlives the command that made it.
void note_in_header(const Filter& filter, Value::Object& info) {
  if (!filter.also_focus.empty())
    info.emplace_back("also_focus", fmt::format("{}", fmt::join(filter.also_focus, " and ")));
  if (!filter.window.empty()) info.emplace_back("window", filter.window);
  if (filter.hide_internals) info.emplace_back("internals", "hidden");
  if (filter.collapse_recursion) info.emplace_back("recursion", "collapsed");
}

/// A name such as "cap 1" is a part of others, so "=cap 1" asks for it alone.
std::vector<bool> tracks_asked_for(const Profile& profile, std::string_view text) {
  std::vector<bool> exact;
  exact.reserve(profile.tracks.size());
  for (const Track& track : profile.tracks) exact.push_back(text == "=" + track.name);
  return std::ranges::count(exact, true) > 0 ? exact : tracks_named(profile, text);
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
  const std::vector<bool> hidden = hidden_frames(profile.symbols, filter);
  destinations.nodes = copy_kept_stacks(profile, kept, hidden, filter.collapse_recursion, result);
  transfer_costs(profile, destinations, result);
  transfer_timeline(profile, destinations, result);
  transfer_track_costs(profile, destinations, result);

  if (all_tracks) result.censuses = kept_bands(profile.censuses, destinations.nodes);
  result.timeline.origin = profile.timeline.origin;
  result.benchmark = profile.benchmark;
  result.warnings = profile.warnings;
  if (result.tree.size() == 1 && profile.tree.size() > 1 && !filter.empty())
    result.warnings.emplace_back("the filters leave no stack");
  if (filter == Filter{.hide_internals = true})
    keep_stated_totals(profile, hidden, destinations.nodes, result);
  if (!filter.window.empty() && (result.tree.size() > 1 || profile.timeline.nodes.empty()))
    cut_to_window(result, parse_window(filter.window), entries_can_be_cut(profile));
  note_in_header(filter, result.info);
  for (Metric& metric : result.metrics) metric.accuracy = without_stated(metric.accuracy);
  result.finish();
  return result;
}

}  // namespace

std::string exact_pattern(std::string_view text) {
  std::string pattern = "^";
  for (const char c : text) {
    if (std::string_view(R"(\.+*?()|[]{}^$)").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern + '$';
}

Profile filtered(const Profile& profile, const Filter& filter) {
  return filtered_in(profile, filter,
                     filter.track.empty() ? std::vector(track_count(profile), true)
                                          : tracks_asked_for(profile, filter.track));
}

Profile only_tracks(const Profile& profile, const std::vector<bool>& tracks) {
  return filtered_in(profile, {}, tracks);
}

}  // namespace spent::profile

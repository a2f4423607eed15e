#include "profile/filter.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/pattern.h"
#include "base/threads.h"
#include "profile/bands.h"
#include "profile/stack_copy.h"
#include "profile/tracks.h"
#include "profile/transfer.h"
#include "profile/window.h"

namespace spent::profile {
namespace {

Marks matching_frames(const Symbols& symbols, const std::string& expression, std::string_view what) {
  Marks matches(symbols.frames().size());
  if (expression.empty()) return matches;
  const Pattern pattern(expression, what);
  const auto found_in = [&](std::string_view text) { return !text.empty() && pattern.found_in(text); };
  // Many functions share a module. Stored text is unique, so its address is its identity.
  absl::flat_hash_map<const void*, bool> modules;
  std::vector<bool> functions;
  functions.reserve(symbols.functions().size());
  for (const Function& function : symbols.functions()) {
    const auto [module, is_new] = modules.try_emplace(function.module.data());
    if (is_new) module->second = found_in(function.module);
    functions.push_back(module->second || found_in(function.name));
  }
  std::vector<bool> files(symbols.files().size());
  std::transform(symbols.files().begin(), symbols.files().end(), files.begin(), found_in);
  for (std::size_t index = 0; index < matches.size(); ++index) {
    const auto& [function, range, internal] = symbols.frames()[index];
    const FileId file = range.valid()      ? symbols[range].file
                        : function.valid() ? symbols[function].file
                                           : FileId();
    matches[index] = (function.valid() && functions[function]) || (file.valid() && files[file]) ? 1 : 0;
  }
  return matches;
}

/// For each node, whether its stack passes every focus and the ignore pattern. Empty if there are none.
Marks kept_stacks(const Profile& profile, const Filter& filter) {
  Marks kept;
  const auto require = [&](const std::string& expression, std::string_view what, bool wanted) {
    if (expression.empty()) return;
    const Marks matches = matching_frames(profile.symbols, expression, what);
    kept.resize(profile.tree.size(), 1);
    Marks marks(kept.size());
    // A byte may alias anything, so the vectors' own pointers would be read again after each store.
    const std::span parents(profile.tree.parents());
    const std::span frames(profile.tree.frames());
    const std::span found(marks);
    const std::span matching(matches);
    for (std::size_t node = 1; node < found.size(); ++node)
      found[node] = found[parents[node]] != 0 ? 1 : matching[frames[node]];
    std::ranges::transform(kept, marks, kept.begin(),
                           [flip = wanted ? 0 : 1](int so_far, int has) { return so_far & (has ^ flip); });
  };
  require(filter.focus, "the focus filter", true);
  for (const std::string& focus : filter.also_focus) require(focus, "the focus filter", true);
  require(filter.ignore, "the ignore filter", false);
  return kept;
}

Marks hidden_frames(const Symbols& symbols, const Filter& filter) {
  Marks hidden = matching_frames(symbols, filter.hide, "the hide filter");
  for (std::size_t index = 0; filter.hide_internals && index < hidden.size(); ++index) {
    const Frame& frame = symbols.frames()[index];
    const Kind kind = frame.function.valid() ? symbols[frame.function].kind : Kind::ordinary;
    if (frame.internal || kind == Kind::internal || kind == Kind::runtime) hidden[index] = 1;
  }
  return hidden;
}

/// For a filter that changes the total of no stack that it leaves.
void keep_stated_totals(const Profile& profile, const Marks& hidden, const std::vector<NodeId>& destinations,
                        Profile& result) {
  for (Metric& metric : result.metrics) {
    const Stated& stated = profile.metric(metric.name).stated;
    if (stated.node_totals.empty()) continue;
    metric.stated.total = stated.total;
    for (NodeId node(0); node < destinations.size(); node = NodeId(node + 1)) {
      if (node == kRoot || hidden[profile.tree.frame(node)] == 0)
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

/// Unmarks the stacks that cost nothing in the tracks that are kept.
void keep_stacks_of_tracks(const Profile& profile, const std::vector<bool>& tracks, Marks& kept) {
  kept.resize(profile.tree.size(), 1);
  Marks used(kept.size());
  for (std::size_t entry = 0; entry < profile.timeline.nodes.size(); ++entry) {
    if (tracks[profile.timeline.track(entry)]) used[profile.timeline.nodes[entry]] = 1;
  }
  for (const Metric& metric : profile.metrics) {
    for (const TrackCost& cost : metric.by_track) {
      if (tracks[cost.track]) used[cost.node] = 1;
    }
  }
  for (std::size_t node = 0; node < kept.size(); ++node) kept[node] &= used[node];
}

void drop_heap_metrics(Profile& profile) {
  profile.remove_metrics([](const Metric& metric) { return metric.adding == Adding::peak; });
  if (profile.metrics.empty()) throw Error("the heap's censuses are of all tracks at once");
}

Profile filtered_in(const Profile& profile, const Filter& filter, const std::vector<bool>& tracks,
                    const Filtering& how) {
  Profile result = empty_like(profile);
  Destinations destinations;
  for (std::size_t track = 0; track < tracks.size(); ++track) {
    destinations.tracks.push_back(tracks[track] ? TrackId(result.tracks.size()) : TrackId());
    if (tracks[track] && !profile.tracks.empty()) result.add_track(profile.tracks[track]);
  }
  const bool all_tracks = std::ranges::count(tracks, false) == 0;
  StackEdits edits{kept_stacks(profile, filter), hidden_frames(profile.symbols, filter),
                   filter.collapse_recursion, how.join};
  edits.callers_are_kept = all_tracks && filter.focus.empty() && filter.also_focus.empty();
  if (!all_tracks) {
    keep_stacks_of_tracks(profile, tracks, edits.kept);
    drop_heap_metrics(result);
  }
  StackCopy copy = copy_stacks(profile, edits, how.threads);
  result.tree = std::move(copy.tree);
  result.node_numbers = std::move(copy.node_numbers);
  destinations.nodes = std::move(copy.destinations);
  std::vector<std::function<void()>> tasks{[&] { result.symbols = profile.symbols.part(copy.frames); }};
  for (Metric& metric : result.metrics) {
    tasks.emplace_back([&, into = &metric] {
      if (!copy.is_whole) return transfer_costs(profile, destinations, result, *into);
      into->self = profile.metric(into->name).self;
    });
  }
  side_by_side(threads_worth(profile.tree.size() * result.metrics.size(), how.threads), tasks);
  transfer_timeline(profile, destinations, result, how.threads);
  transfer_track_costs(profile, destinations, result, true);

  if (all_tracks && !profile.censuses.times.empty())
    result.censuses = moved_bands(profile.censuses, destinations.nodes, how.threads);
  result.timeline.origin = profile.timeline.origin;
  result.benchmark = profile.benchmark;
  result.warnings = profile.warnings;
  if (result.tree.size() == 1 && profile.tree.size() > 1 && !filter.empty())
    result.warnings.emplace_back("the filters leave no stack");
  if (filter == Filter{.hide_internals = true})
    keep_stated_totals(profile, edits.hidden, destinations.nodes, result);
  if (!filter.window.empty() && (result.tree.size() > 1 || profile.timeline.nodes.empty()))
    cut_to_window(result, parse_window(filter.window), entries_can_be_cut(profile));
  note_in_header(filter, result.info);
  for (Metric& metric : result.metrics) metric.accuracy = without_stated(metric.accuracy);
  result.finish(how.threads);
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

Profile filtered(const Profile& profile, const Filter& filter, const Filtering& how) {
  return filtered_in(profile, filter,
                     filter.track.empty() ? std::vector(track_count(profile), true)
                                          : tracks_asked_for(profile, filter.track),
                     how);
}

Profile only_tracks(const Profile& profile, const std::vector<bool>& tracks) {
  return filtered_in(profile, {}, tracks, {});
}

}  // namespace spent::profile

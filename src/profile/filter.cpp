#include "profile/filter.h"

#include "base/pattern.h"
#include "profile/timeline.h"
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
std::vector<NodeId> copy_kept_stacks(const Profile& profile, const Filter& filter, Profile& result) {
  const std::vector<bool> kept = kept_stacks(profile, filter);
  const std::vector<bool> hidden = matching_frames(profile.symbols, filter.hide, "the hide filter");
  std::vector<bool> needed = kept;
  for (NodeId node(kept.size() - 1); node != kRoot; node = NodeId(node - 1)) {
    if (needed[node]) needed[profile.tree.parent(node)] = true;
  }
  // Hiding joins stacks that the file told apart, so their numbers no longer hold.
  const bool numbered = !profile.node_numbers.empty() && filter.hide.empty();
  if (numbered) result.node_numbers.push_back(0);
  SymbolMap translate(profile.symbols, result.symbols);
  std::vector<NodeId> places(kept.size(), kRoot);
  for (NodeId node(1); node < kept.size(); node = NodeId(node + 1)) {
    const NodeId parent = places[node] = places[profile.tree.parent(node)];
    if (!needed[node] || hidden[profile.tree.frame(node)]) continue;
    const FrameId frame = translate(profile.tree.frame(node));
    places[node] = numbered ? result.tree.append(parent, frame) : result.tree.child(parent, frame);
    if (numbered) result.node_numbers.push_back(profile.node_numbers[node]);
  }
  for (std::size_t node = 0; node < kept.size(); ++node) {
    if (!kept[node]) places[node] = NodeId();
  }
  return places;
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

}  // namespace

Profile filtered(const Profile& profile, const Filter& filter) {
  Profile result = empty_like(profile);
  const std::vector<NodeId> destinations = copy_kept_stacks(profile, filter, result);
  transfer_costs(profile, destinations, result);

  const Timeline& timeline = profile.timeline;
  const SampleValues starts = entry_starts(profile);
  for (std::size_t entry = 0; entry < timeline.nodes.size(); ++entry) {
    if (!destinations[timeline.nodes[entry]].valid()) continue;
    if (!starts.empty()) result.timeline.starts.push_back(starts[entry]);
    if (!timeline.lanes.empty()) result.timeline.lanes.push_back(timeline.lanes[entry]);
  }
  result.censuses = kept_bands(profile.censuses, destinations);
  result.markers = profile.markers;
  result.benchmark = profile.benchmark;
  result.warnings = profile.warnings;
  if (result.tree.size() == 1 && profile.tree.size() > 1)
    result.warnings.emplace_back("the filters leave no stack");
  for (Metric& metric : result.metrics) {
    if (metric.accuracy != Accuracy::exact) metric.accuracy = Accuracy::estimated;
  }
  result.finish();
  return result;
}

}  // namespace spent::profile

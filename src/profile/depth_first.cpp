#include "profile/depth_first.h"

#include <utility>

#include "profile/nesting.h"

namespace spent::profile {

void put_depth_first(Profile& profile) {
  const Nesting nesting(profile.tree.parents());
  if (nesting.in_order()) {
    profile.tree = {profile.tree.parents(), profile.tree.frames(), true};
    return;
  }
  const auto reordered = [&]<class Item>(const std::vector<Item>& column) {
    std::vector<Item> ordered(column.size());
    for (NodeId node(0); node < column.size(); node = NodeId(node + 1))
      ordered[nesting.place_of(node)] = column[node];
    return ordered;
  };
  const auto renumber = [&](NodeId& node) {
    if (node.valid()) node = NodeId(nesting.place_of(node));
  };
  std::vector<NodeId> parents = reordered(profile.tree.parents());
  for (auto* nodes : {&parents, &profile.timeline.nodes, &profile.censuses.bands})
    std::ranges::for_each(*nodes, renumber);
  profile.tree = {std::move(parents), reordered(profile.tree.frames()), true};
  profile.node_numbers = reordered(profile.node_numbers);
  for (Metric& metric : profile.metrics) {
    metric.self = reordered(metric.self);
    metric.stated.node_totals = reordered(metric.stated.node_totals);
    std::ranges::for_each(metric.by_track, renumber, &TrackCost::node);
  }
  if (!profile.held) return;
  profile.held->alone.resize(profile.tree.size());
  profile.held->alone = reordered(profile.held->alone);
}

}  // namespace spent::profile

#include "profile/nesting.h"

namespace spent::profile {

Nesting::Nesting(const std::vector<NodeId>& parents, bool known_in_order)
    : sizes_(subtree_sums(parents, std::vector<std::uint32_t>(parents.size(), 1))) {
  // If each node's places lie within its parent's, there is no room there for a stranger.
  std::size_t node = known_in_order ? parents.size() : 1;
  while (node < parents.size() && node + sizes_[node] <= parents[node] + sizes_[parents[node]]) ++node;
  if (node >= parents.size()) return;

  places_.resize(parents.size());
  nodes_.resize(parents.size(), kRoot);
  std::vector<std::uint32_t> next_free(parents.size(), 1);
  for (node = 1; node < parents.size(); ++node) {
    const std::uint32_t place = places_[node] = next_free[parents[node]];
    next_free[parents[node]] = place + sizes_[node];
    next_free[node] = place + 1;
    nodes_[place] = NodeId(node);
  }
}

}  // namespace spent::profile

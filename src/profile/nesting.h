#pragma once

#include <cstdint>
#include <vector>

#include "profile/stack_tree.h"

namespace spent::profile {

/// Each node's place in a depth-first walk, children in index order. A node's descendants have the places
/// that directly follow its own. Node 0 is the root, and a parent must come before its children.
class Nesting {
 public:
  explicit Nesting(const std::vector<NodeId>& parents, bool known_in_order = false);

  /// Whether every node is at its place, as in a file that holds a tree. Such a tree is the quickest to sum.
  bool in_order() const { return nodes_.empty(); }
  NodeId node_at(std::size_t place) const { return in_order() ? NodeId(place) : nodes_[place]; }
  std::size_t place_of(NodeId node) const { return in_order() ? std::size_t{node} : places_[node]; }
  /// How many places it takes, with its descendants.
  std::uint32_t size_of(NodeId node) const { return sizes_[node]; }

  void for_each_child(NodeId node, auto visit) const {
    const std::size_t end = place_of(node) + size_of(node);
    for (std::size_t place = place_of(node) + 1; place < end; place += size_of(node_at(place)))
      visit(node_at(place));
  }

 private:
  std::vector<std::uint32_t> sizes_;
  std::vector<std::uint32_t> places_;
  std::vector<NodeId> nodes_;
};

/// Adds each node's value to all its ancestors'.
template <class Number>
std::vector<Number> subtree_sums(const std::vector<NodeId>& parents, std::vector<Number> values) {
  for (std::size_t node = parents.size(); node-- > 1;) values[parents[node]] += values[node];
  return values;
}

/// Visits a tree depth first, without recursion. The root is not visited.
template <class Enter, class Leave>
void walk(const std::vector<NodeId>& parents, Enter enter, Leave leave) {
  const Nesting nesting(parents);
  for (std::size_t place = 1; place < parents.size(); ++place) {
    const NodeId node = nesting.node_at(place);
    enter(node);
    const NodeId next_parent = place + 1 < parents.size() ? parents[nesting.node_at(place + 1)] : kRoot;
    for (NodeId open = node; open != next_parent; open = parents[open]) leave(open);
  }
}

}  // namespace spent::profile

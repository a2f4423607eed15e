#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "base/columns.h"
#include "profile/symbols.h"

namespace spent::profile {

using NodeId = Id<struct NodeTag>;

/// The empty stack. It has no frame and no parent, and its own cost is that outside any function.
constexpr NodeId kRoot{0};

/// Yes or no for each node or frame. A vector<bool> is slow to go through.
using Marks = std::vector<std::uint8_t>;

/// Every stack of a profile, as a tree in flat arrays. A parent always comes before its children.
class StackTree {
 public:
  StackTree() = default;
  /// As if each node after the root had been appended.
  StackTree(std::vector<NodeId> parents, std::vector<FrameId> frames)
      : parents_(std::move(parents)), frames_(std::move(frames)) {}

  /// The child of `parent` with this frame, added if it is new.
  NodeId child(NodeId parent, FrameId frame) {
    // Most nodes directly follow their parent. Those are found by position and stay out of the table.
    const NodeId next(parent + 1);
    if (next == size()) return append(parent, frame);
    if (parents_[next] == parent && frames_[next] == frame) return next;
    const std::uint64_t key = std::uint64_t{parent} << 32 | frame;
    const auto [entry, added] = children_.try_emplace(key, NodeId(size()));
    return added ? append(parent, frame) : entry->second;
  }
  /// Always a new node, and one that child() may not find: for files that hold a tree already.
  NodeId append(NodeId parent, FrameId frame) {
    append_to(parents_, parent);
    append_to(frames_, frame);
    return NodeId(size() - 1);
  }
  /// For a file that names the frame of an appended node only later.
  void set_frame(NodeId node, FrameId frame) { frames_[node] = frame; }
  void remove_last_appended() {
    parents_.pop_back();
    frames_.pop_back();
  }
  void trim() {
    fit(parents_, size());
    fit(frames_, size());
  }

  std::size_t size() const { return parents_.size(); }
  NodeId parent(NodeId node) const { return parents_[node]; }
  FrameId frame(NodeId node) const { return frames_[node]; }
  const std::vector<NodeId>& parents() const { return parents_; }

 private:
  std::vector<NodeId> parents_{NodeId()};
  std::vector<FrameId> frames_{FrameId()};
  absl::flat_hash_map<std::uint64_t, NodeId> children_;
};

/// Whether each node's descendants directly follow it, as in a file that holds a tree.
inline bool is_depth_first(const std::vector<NodeId>& parents) {
  for (std::size_t node = 1; node < parents.size(); ++node) {
    NodeId open(node - 1);
    while (open > parents[node]) open = parents[open];
    if (open != parents[node]) return false;
  }
  return true;
}

/// As walk(), for the nodes that are wanted and have only such ancestors.
template <class Wanted, class Enter, class Leave>
void walk_part(const std::vector<NodeId>& parents, Wanted wanted, Enter enter, Leave leave) {
  std::vector<NodeId> first_child(parents.size());
  std::vector<NodeId> next_sibling(parents.size());
  for (std::size_t node = parents.size(); node-- > 1;) {
    if (!wanted(node)) continue;
    next_sibling[node] = first_child[parents[node]];
    first_child[parents[node]] = NodeId(node);
  }
  for (NodeId node = first_child[kRoot]; node.valid();) {
    enter(node);
    if (first_child[node].valid()) {
      node = first_child[node];
      continue;
    }
    for (; node != kRoot; node = parents[node]) {
      leave(node);
      if (next_sibling[node].valid()) break;
    }
    node = next_sibling[node];
  }
}

/// Visits a tree depth first, children in index order, without recursion. Node 0 is the root and is not
/// visited; a parent must come before its children.
template <class Enter, class Leave>
void walk(const std::vector<NodeId>& parents, Enter enter, Leave leave) {
  if (!is_depth_first(parents))
    return walk_part(
        parents, [](std::size_t /*node*/) { return true; }, enter, leave);
  for (std::size_t node = 1; node < parents.size(); ++node) {
    enter(NodeId(node));
    const NodeId next_parent = node + 1 < parents.size() ? parents[node + 1] : kRoot;
    for (NodeId open(node); open != next_parent; open = parents[open]) leave(open);
  }
}

}  // namespace spent::profile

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
  StackTree(std::vector<NodeId> parents, std::vector<FrameId> frames, bool depth_first)
      : parents_(std::move(parents)),
        frames_(std::move(frames)),
        depth_first_size_(depth_first ? size() : 0) {}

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
  const std::vector<FrameId>& frames() const { return frames_; }
  /// Whether its maker said that each node's descendants directly follow it.
  bool known_depth_first() const { return depth_first_size_ == size(); }

 private:
  std::vector<NodeId> parents_{NodeId()};
  std::vector<FrameId> frames_{FrameId()};
  std::size_t depth_first_size_ = 0;
  absl::flat_hash_map<std::uint64_t, NodeId> children_;
};

}  // namespace spent::profile

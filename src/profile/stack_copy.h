#pragma once

#include <cstdint>
#include <vector>

#include "profile/profile.h"

namespace spent::profile {

struct StackEdits {
  Marks kept;    ///< For each node; empty if all are.
  Marks hidden;  ///< For each frame.
  bool collapse_recursion = false;
  bool join = true;               ///< As in Filtering.
  bool callers_are_kept = false;  ///< Whether it is known that a kept node's parent is kept too.
};

/// Some of a profile's stacks. Their frames are numbered anew.
struct StackCopy {
  StackTree tree;
  std::vector<std::int64_t> node_numbers;
  std::vector<FrameId> frames;  ///< For each of its frames, the profile's.
  /// For each of the profile's nodes, where its own cost goes; invalid if it is not kept.
  std::vector<NodeId> destinations;
  bool is_whole = false;  ///< Each node is its own destination.
};

/// Unless stacks are joined or collapsed, a tree that is in depth-first order stays so.
StackCopy copy_stacks(const Profile& profile, const StackEdits& edits, unsigned threads);

}  // namespace spent::profile

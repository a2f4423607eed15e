#include "profile/stack_copy.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <span>
#include <utility>

#include "profile/collapsing.h"

namespace spent::profile {
namespace {

/// A tree in the making, with room for all its nodes.
class TreeCopy {
 public:
  explicit TreeCopy(std::size_t most) : parents_(most), frames_(most) {}

  NodeId append(NodeId parent, FrameId frame) {
    parents_[size_] = parent;
    frames_[size_] = frame;
    return NodeId(size_++);
  }

  /// Finds only what it has added itself. Most nodes have few children, which are quicker to go through than
  /// to hash.
  NodeId child(NodeId parent, FrameId frame) {
    constexpr int kListed = 4;
    if (links_.empty()) links_.resize(parents_.size());
    NodeId* place = &links_[parent].first_child;
    for (int listed = 0; place->valid() && frames_[*place] != frame; ++listed) {
      if (listed == kListed) {
        place = &unlisted_[std::uint64_t{parent} << 32 | frame];
        break;
      }
      place = &links_[*place].next_sibling;
    }
    if (!place->valid()) *place = append(parent, frame);
    return *place;
  }

  StackTree finish(bool depth_first) {
    parents_.resize(size_);
    frames_.resize(size_);
    return {std::move(parents_), std::move(frames_), depth_first};
  }

 private:
  struct Links {
    NodeId first_child;
    NodeId next_sibling;
  };

  std::vector<NodeId> parents_;
  std::vector<FrameId> frames_;
  std::size_t size_ = 1;
  std::vector<Links> links_;
  absl::flat_hash_map<std::uint64_t, NodeId> unlisted_;
};

constexpr std::uint8_t kNeeded = 1;
/// Its children may be joined by other nodes, because a frame beside or above them is left out.
constexpr std::uint8_t kJoining = 2;

/// Numbers frames in the order in which they are first used.
class FrameNumbers {
 public:
  explicit FrameNumbers(const Symbols& symbols) : numbers_(symbols.frames().size()) {}

  FrameId operator()(FrameId frame) {
    if (!numbers_[frame].valid()) add(frame);
    return numbers_[frame];
  }
  std::vector<FrameId> used() && { return std::move(used_); }

 private:
  [[gnu::noinline]] void add(FrameId frame) {
    numbers_[frame] = FrameId(used_.size());
    used_.push_back(frame);
  }

  std::vector<FrameId> numbers_;
  std::vector<FrameId> used_;
};

/// Every node and frame under its own number.
StackCopy whole_copy(const Profile& profile, std::vector<NodeId> parents, bool depth_first) {
  StackCopy copy{.tree = {std::move(parents), profile.tree.frames(), depth_first},
                 .frames = std::vector<FrameId>(profile.symbols.frames().size()),
                 .destinations = std::vector<NodeId>(profile.tree.size()),
                 .is_whole = true};
  for (std::size_t frame = 0; frame < copy.frames.size(); ++frame) copy.frames[frame] = FrameId(frame);
  for (std::size_t node = 0; node < copy.destinations.size(); ++node) copy.destinations[node] = NodeId(node);
  return copy;
}

}  // namespace

StackCopy copy_stacks(const Profile& profile, const StackEdits& edits, unsigned threads) {
  const bool collapse = edits.collapse_recursion;
  std::vector<NodeId> collapsed =
      collapse ? parents_without_recursion(profile, edits.hidden, threads) : std::vector<NodeId>();
  const bool hides = std::ranges::count(edits.hidden, 1) > 0;
  const bool in_order = profile.tree.known_depth_first() && !collapse;
  if (edits.kept.empty() && !hides && !edits.join)
    return whole_copy(profile, collapse ? std::move(collapsed) : std::vector(profile.tree.parents()),
                      in_order);

  // A byte may alias anything, so a vector's own pointer would be read again after each store.
  const std::span parents(collapse ? collapsed : profile.tree.parents());
  const std::span frames(profile.tree.frames());
  const std::span hidden(edits.hidden);
  // Hiding and collapsing make stacks the same that the file told apart, so their numbers no longer hold.
  const bool reshapes = collapse || hides;
  const bool joins = reshapes && edits.join;

  Marks all_states = edits.kept.empty() ? Marks(frames.size(), kNeeded) : edits.kept;
  const std::span states(all_states);
  if (joins || !edits.callers_are_kept) {
    for (std::size_t node = frames.size(); node-- > 1;) {
      if ((states[node] & kNeeded) != 0)
        states[parents[node]] |= joins ? kNeeded | hidden[frames[node]] * kJoining : kNeeded;
    }
  }
  std::size_t needed = 1;
  for (std::size_t node = 1; node < frames.size(); ++node)
    needed += states[node] & kNeeded & ~hidden[frames[node]];
  // Numbered stacks are told apart by nothing else.
  if (collapse || !profile.node_numbers.empty()) states[kRoot] |= kJoining;

  FrameNumbers number(profile.symbols);
  TreeCopy copy(needed);
  StackCopy result{.destinations = std::vector<NodeId>(frames.size())};
  const std::span destinations(result.destinations);
  destinations[kRoot] = kRoot;
  const auto copy_each = [&](auto joining) {
    for (std::size_t node = 1; node < frames.size(); ++node) {
      if ((states[node] & kNeeded) == 0) continue;
      const NodeId parent = destinations[parents[node]];
      const bool is_joined = joining && (states[parents[node]] & kJoining) != 0;
      if (is_joined) states[node] |= kJoining;
      const FrameId frame = frames[node];
      destinations[node] = hidden[frame] != 0 ? parent
                           : is_joined        ? copy.child(parent, number(frame))
                                              : copy.append(parent, number(frame));
    }
  };
  joins ? copy_each(std::true_type()) : copy_each(std::false_type());
  result.tree = copy.finish(in_order && !joins);
  result.frames = std::move(number).used();

  if (!profile.node_numbers.empty() && !reshapes && edits.join) {
    result.node_numbers.resize(result.tree.size());
    for (std::size_t node = 1; node < frames.size(); ++node) {
      if ((states[node] & kNeeded) != 0) result.node_numbers[destinations[node]] = profile.node_numbers[node];
    }
  }
  if (edits.callers_are_kept) return result;
  for (std::size_t node = 0; node < edits.kept.size(); ++node)
    destinations[node] = edits.kept[node] != 0 ? destinations[node] : NodeId();
  return result;
}

}  // namespace spent::profile

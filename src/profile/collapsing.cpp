#include "profile/collapsing.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/threads.h"
#include "profile/nesting.h"

namespace spent::profile {
namespace {

/// The stack that a depth-first walk is in, both as it is and collapsed. A depth is a place in the first, and
/// a level one in the second.
class OpenStack {
 public:
  explicit OpenStack(std::size_t slots) : latest_(slots) {}

  /// Returns the node's new parent. Functions have a slot each, and slot 0 is never found again.
  [[gnu::always_inline]] NodeId enter(NodeId node, NodeId parent, std::uint32_t slot) {
    for (; calls_[depth_].node != parent; --depth_) {
      const Call& left = calls_[depth_];
      chain_[left.level] = left.was_in_chain;
      latest_[left.slot] = left.was_latest;
    }
    if (depth_ + 1 == calls_.size()) grow();
    const std::uint32_t earlier = latest_[slot];
    const Call& same = calls_[earlier];
    const std::uint32_t level = calls_[depth_].level;
    const bool is_open = slot != 0 && earlier != 0 && same.level <= level && chain_[same.level] == earlier;
    const NodeId new_parent = is_open ? same.parent : parent;
    const std::uint32_t new_level = is_open ? same.level : level + 1;
    ++depth_;
    calls_[depth_] = {node,
                      new_parent,
                      new_level,
                      slot,
                      std::exchange(chain_[new_level], static_cast<std::uint32_t>(depth_)),
                      earlier};
    latest_[slot] = static_cast<std::uint32_t>(depth_);
    return new_parent;
  }

 private:
  struct Call {
    NodeId node = kRoot;
    NodeId parent;
    std::uint32_t level = 0;
    std::uint32_t slot = 0;
    std::uint32_t was_in_chain = 0;
    std::uint32_t was_latest = 0;
  };

  [[gnu::noinline]] void grow() {
    calls_.resize(2 * calls_.size());
    chain_.resize(calls_.size());
  }

  std::vector<Call> calls_{Call()};
  std::size_t depth_ = 0;
  std::vector<std::uint32_t> chain_{0};  ///< For each level, its depth.
  std::vector<std::uint32_t> latest_;    ///< For each slot, its greatest depth.
};

}  // namespace

std::vector<NodeId> parents_without_recursion(const Profile& profile, const Marks& hidden, unsigned threads) {
  const StackTree& tree = profile.tree;
  std::vector<std::uint32_t> slots(hidden.size());
  for (FrameId frame(0); frame < slots.size(); frame = FrameId(frame + 1)) {
    const FunctionId function = profile.symbols[frame].function;
    if (function.valid() && hidden[frame] == 0) slots[frame] = static_cast<std::uint32_t>(function + 1);
  }
  const auto nesting = tree.known_depth_first() ? std::nullopt : std::optional<Nesting>(tree.parents());
  const auto node_at = [&](std::size_t place) { return nesting ? nesting->node_at(place) : NodeId(place); };
  std::vector<NodeId> parents = tree.parents();
  in_parts(tree.size() - 1, threads_worth(tree.size(), threads), [&](std::size_t first, std::size_t end) {
    // Each part starts with the callers of its first node.
    std::vector<NodeId> callers;
    for (NodeId node = tree.parent(node_at(first + 1)); node != kRoot; node = tree.parent(node))
      callers.push_back(node);
    std::ranges::reverse(callers);
    OpenStack stack(profile.symbols.functions().size() + 1);
    for (const NodeId node : callers) stack.enter(node, tree.parent(node), slots[tree.frame(node)]);
    for (std::size_t place = first + 1; place <= end; ++place) {
      const NodeId node = node_at(place);
      parents[node] = stack.enter(node, tree.parent(node), slots[tree.frame(node)]);
    }
  });
  return parents;
}

}  // namespace spent::profile

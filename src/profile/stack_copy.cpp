#include "profile/stack_copy.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "profile/symbol_map.h"

namespace spent::profile {
namespace {

/// Each node's parent, once every call of a function that is already open has gone back to the caller of
/// that frame. Hidden frames open nothing.
std::vector<NodeId> parents_without_recursion(const Profile& profile, const Marks& hidden) {
  std::vector<NodeId> parents = profile.tree.parents();
  std::vector<std::uint32_t> levels(parents.size());
  // Of the collapsed stack that the walk is in: the node at each level, and the last node of each function.
  std::vector<NodeId> chain(parents.size());
  std::vector<NodeId> latest(profile.symbols.functions().size() + 1);
  std::vector<std::pair<NodeId, NodeId>> displaced;  // From those two, by each open node.
  const auto slot_of = [&](NodeId node) {
    const FrameId frame = profile.tree.frame(node);
    const FunctionId function = profile.symbols[frame].function;
    return function.valid() && hidden[frame] == 0 ? function + 1 : 0;
  };
  walk(
      profile.tree.parents(),
      [&](NodeId node) {
        const std::size_t slot = slot_of(node);
        const NodeId earlier = latest[slot];
        if (slot != 0 && earlier.valid() && levels[earlier] <= levels[parents[node]] &&
            chain[levels[earlier]] == earlier)
          parents[node] = parents[earlier];
        levels[node] = levels[parents[node]] + 1;
        displaced.emplace_back(std::exchange(chain[levels[node]], node), std::exchange(latest[slot], node));
      },
      [&](NodeId node) {
        std::tie(chain[levels[node]], latest[slot_of(node)]) = displaced.back();
        displaced.pop_back();
      });
  return parents;
}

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

  StackTree finish() {
    parents_.resize(size_);
    frames_.resize(size_);
    return {std::move(parents_), std::move(frames_)};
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

}  // namespace

std::vector<NodeId> copy_stacks(const Profile& profile, const Marks& kept, const Marks& hidden,
                                bool collapse_recursion, Profile& result) {
  const StackTree& tree = profile.tree;
  const std::vector<NodeId> collapsed =
      collapse_recursion ? parents_without_recursion(profile, hidden) : std::vector<NodeId>();
  const std::vector<NodeId>& parents = collapse_recursion ? collapsed : tree.parents();
  Marks states = kept;
  std::size_t needed = 1;
  for (NodeId node(tree.size() - 1); node != kRoot; node = NodeId(node - 1)) {
    const int is_needed = states[node] & kNeeded;
    states[parents[node]] |= is_needed * (kNeeded | hidden[tree.frame(node)] * kJoining);
    needed += is_needed;
  }
  if (collapse_recursion) states[kRoot] |= kJoining;
  // Hiding and collapsing join stacks that the file told apart, so their numbers no longer hold.
  const bool joins = collapse_recursion || std::ranges::count(hidden, 1) > 0;
  const bool numbered = !profile.node_numbers.empty() && !joins;
  if (numbered) result.node_numbers.push_back(0);
  // They are told apart by nothing else.
  if (joins && !profile.node_numbers.empty()) states[kRoot] |= kJoining;

  SymbolMap translate(profile.symbols, result.symbols);
  TreeCopy copy(needed);
  std::vector<NodeId> destinations(tree.size(), kRoot);
  for (NodeId node(1); node < tree.size(); node = NodeId(node + 1)) {
    if ((states[node] & kNeeded) == 0) continue;
    const int joining = states[parents[node]] & kJoining;
    states[node] |= joining;
    const NodeId parent = destinations[node] = destinations[parents[node]];
    if (hidden[tree.frame(node)] != 0) continue;
    const FrameId frame = translate(tree.frame(node));
    destinations[node] = joining != 0 ? copy.child(parent, frame) : copy.append(parent, frame);
    if (numbered) result.node_numbers.push_back(profile.node_numbers[node]);
  }
  result.tree = copy.finish();
  std::ranges::transform(destinations, kept, destinations.begin(),
                         [](NodeId node, std::uint8_t is_kept) { return is_kept != 0 ? node : NodeId(); });
  return destinations;
}

}  // namespace spent::profile

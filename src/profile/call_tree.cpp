#include "profile/call_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "base/remedy.h"
#include "base/units.h"
#include "profile/aggregate.h"
#include "profile/caller_chains.h"

namespace spent::profile {
namespace {

/// An inverted tree can have as many nodes as the square of the profile's.
constexpr std::size_t kMostInvertedNodes = 5'000'000;

/// A tree of functions in any order, with node 0 as its root.
struct Branches {
  std::vector<NodeId> parents{NodeId()};
  std::vector<TreeNode> nodes{TreeNode()};
  std::vector<double> weights{0};  ///< The size of all that is in and below a node, for order and pruning.

  NodeId add(NodeId parent, FunctionId function, NodeId source) {
    parents.push_back(parent);
    nodes.push_back(
        {.depth = parent == kRoot ? 0 : nodes[parent].depth + 1, .function = function, .source = source});
    weights.push_back(0);
    return NodeId(nodes.size() - 1);
  }
};

Branches top_down(const Profile& profile, const Metric& metric) {
  const std::vector<double> totals = node_totals(profile, metric);
  // A numbered stack is shown even without cost, but not among heap bands, nor they among the stacks.
  const bool numbered = !profile.node_numbers.empty() && metric.adding != Adding::peak;
  std::vector<bool> is_band(profile.tree.size());
  for (const NodeId band : profile.censuses.bands) is_band[band] = true;
  Branches branches;
  absl::flat_hash_map<std::pair<NodeId, FunctionId>, NodeId> children;
  std::vector<NodeId> branch_of(profile.tree.size(), kRoot);
  for (NodeId node(1); node < profile.tree.size(); node = NodeId(node + 1)) {
    const NodeId parent = branch_of[node] = branch_of[profile.tree.parent(node)];
    const FunctionId function = profile.symbols[profile.tree.frame(node)].function;
    if (!function.valid()) continue;
    NodeId fresh;
    NodeId& branch = numbered ? fresh : children[{parent, function}];
    if (!branch.valid()) branch = branches.add(parent, function, node);
    branch_of[node] = branch;
    if (numbered && !is_band[node]) branches.nodes[branch].number = profile.node_numbers[node];
    branches.nodes[branch].self += metric.self[node];
    branches.nodes[branch].total += totals[node];
    branches.weights[branch] +=
        std::abs(metric.stated.node_totals.empty() ? metric.self[node] : totals[node]);
  }
  if (metric.stated.node_totals.empty()) branches.weights = subtree_sums(branches.parents, branches.weights);
  return branches;
}

/// Builds the inverted tree, and only the branches that the options keep.
class BottomUp {
 public:
  BottomUp(const Profile& profile, const TreeOptions& options, double least)
      : chains_(profile), max_depth_(options.max_depth), least_(least) {}

  Branches grow(const Metric& metric) && {
    pending_.emplace_back(kRoot, std::vector<Stack>());
    for (NodeId node(1); node < metric.self.size(); node = NodeId(node + 1)) {
      if (const NodeId chain = chains_.chain_of(node); metric.self[node] != 0 && chain != kRoot)
        pending_.back().second.push_back({chain, metric.self[node]});
    }
    const auto function = [this](const Stack& stack) { return std::size_t{chains_.function(stack.chain)}; };
    while (!pending_.empty()) {
      auto [parent, stacks] = std::move(pending_.back());
      pending_.pop_back();
      std::ranges::stable_sort(stacks, {}, function);
      for (auto first = stacks.begin(); first != stacks.end();) {
        const auto end = std::ranges::upper_bound(first, stacks.end(), function(*first), {}, function);
        follow_longest({std::exchange(first, end), end}, parent);
      }
    }
    return std::move(branches_);
  }

 private:
  /// A stack's own cost, and the callers that are still to be added for it.
  struct Stack {
    NodeId chain;
    double value = 0;
    std::uint32_t shared = 0;  ///< How many functions it has in common with the longest chain.
  };

  /// Adds the longest of chains that start with the same function. Each other one goes to pending_ at the
  /// function where it differs, so a deep recursion is walked once and not once for each of its stacks.
  void follow_longest(std::span<Stack> stacks, NodeId branch) {
    NodeId longest =
        std::ranges::max(stacks, {}, [this](const Stack& each) { return chains_.length(each.chain); }).chain;
    for (Stack& stack : stacks) stack.shared = chains_.drop_shared(stack.chain, longest);
    std::ranges::stable_sort(stacks, std::greater(), &Stack::shared);
    std::vector<double> totals{0};  // Of the first n.
    std::vector<double> weights{0};
    for (const Stack& stack : stacks) {
      totals.push_back(totals.back() + stack.value);
      weights.push_back(weights.back() + std::abs(stack.value));
    }

    std::size_t staying = stacks.size();
    for (std::uint32_t passed = 1; staying > 0; ++passed, longest = chains_.rest(longest)) {
      branch = add(branch, longest, totals[staying], weights[staying]);
      if (weights[staying] < least_ || branches_.nodes[branch].depth + 1 == max_depth_) return;
      std::vector<Stack> leaving;
      for (; staying > 0 && stacks[staying - 1].shared == passed; --staying) {
        if (stacks[staying - 1].chain != kRoot) leaving.push_back(stacks[staying - 1]);
      }
      if (!leaving.empty()) pending_.emplace_back(branch, std::move(leaving));
    }
  }

  NodeId add(NodeId parent, NodeId chain, double total, double weight) {
    if (branches_.nodes.size() >= kMostInvertedNodes) {
      throw Error(with_remedy(
          fmt::format("the inverted tree is beyond the limit of {} nodes", format_count(kMostInvertedNodes)),
          Remedy::narrow_tree));
    }
    const NodeId branch = branches_.add(parent, chains_.function(chain), chain);
    branches_.nodes[branch].total = total;
    branches_.nodes[branch].self = parent == kRoot ? total : 0;
    branches_.weights[branch] = weight;
    return branch;
  }

  CallerChains chains_;
  std::size_t max_depth_;
  double least_;
  Branches branches_;
  std::vector<std::pair<NodeId, std::vector<Stack>>> pending_;  ///< Each group, and the branch it is at.
};

std::vector<TreeNode> in_pre_order(const Branches& branches, const TreeOptions& options, double least) {
  std::vector<std::vector<NodeId>> children(branches.nodes.size());
  for (NodeId node(branches.nodes.size() - 1); node != kRoot; node = NodeId(node - 1)) {
    const TreeNode& branch = branches.nodes[node];
    const bool shown = branches.weights[node] >= least && (branches.weights[node] > 0 || branch.number);
    if (shown && (options.max_depth == 0 || branch.depth < options.max_depth)) {
      children[branches.parents[node]].push_back(node);
    }
  }
  std::vector<TreeNode> ordered;
  std::vector<std::pair<NodeId, std::optional<std::uint32_t>>> pending{{kRoot, std::nullopt}};
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    std::optional<std::uint32_t> index;
    if (node != kRoot) {
      index = ordered.size();
      ordered.emplace_back(branches.nodes[node]).parent = parent;
    }
    // The last one pushed is visited first.
    std::ranges::stable_sort(children[node], {}, [&](NodeId child) {
      // Inverted branches are not made in the order in which their functions first occur.
      return std::pair(branches.weights[child],
                       options.inverted ? ~std::size_t{branches.nodes[child].function} : 0);
    });
    for (const NodeId child : children[node]) pending.emplace_back(child, index);
  }
  return ordered;
}

}  // namespace

std::vector<TreeNode> call_tree(const Profile& profile, const Metric& metric, const TreeOptions& options) {
  profile.require_stacks();
  const double least = options.min_share * std::abs(metric.total());
  return in_pre_order(
      options.inverted ? BottomUp(profile, options, least).grow(metric) : top_down(profile, metric), options,
      least);
}

bool tree_is_estimated(const Metric& metric, bool inverted) {
  return metric.is_estimate(inverted ? Basis::sum_of_nodes : Basis::one_node);
}

}  // namespace spent::profile

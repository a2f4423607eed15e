#include "profile/call_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/units.h"
#include "profile/aggregate.h"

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

FunctionId function_at(const Profile& profile, NodeId node) {
  return profile.symbols[profile.tree.frame(node)].function;
}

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
    const FunctionId function = function_at(profile, node);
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

/// A stack's own cost, on its way out towards the root.
struct Climber {
  FunctionId function;
  NodeId node;
  double value;
};

/// Grows only the branches that the options keep.
Branches bottom_up(const Profile& profile, const Metric& metric, const TreeOptions& options, double least) {
  const auto climb_from = [&](NodeId node, double value, std::vector<Climber>& into) {
    while (node != kRoot && !function_at(profile, node).valid()) node = profile.tree.parent(node);
    if (node != kRoot) into.push_back({function_at(profile, node), node, value});
  };
  std::vector<std::pair<NodeId, std::vector<Climber>>> pending{{kRoot, {}}};
  for (NodeId node(1); node < profile.tree.size(); node = NodeId(node + 1)) {
    if (metric.self[node] != 0) climb_from(node, metric.self[node], pending.front().second);
  }

  Branches branches;
  while (!pending.empty()) {
    auto [parent, climbers] = std::move(pending.back());
    pending.pop_back();
    std::ranges::stable_sort(climbers, {},
                             [](const Climber& climber) { return std::size_t{climber.function}; });
    for (auto next = climbers.begin(); next != climbers.end();) {
      const NodeId branch = branches.add(parent, next->function, next->node);
      TreeNode& made = branches.nodes[branch];
      std::vector<Climber> above;
      for (; next != climbers.end() && next->function == made.function; ++next) {
        made.total += next->value;
        branches.weights[branch] += std::abs(next->value);
        climb_from(profile.tree.parent(next->node), next->value, above);
      }
      made.self = parent == kRoot ? made.total : 0;
      if (branches.weights[branch] >= least && made.depth + 1 != options.max_depth) {
        pending.emplace_back(branch, std::move(above));
      }
    }
    if (branches.nodes.size() > kMostInvertedNodes) {
      throw Error(
          fmt::format("the inverted tree is beyond the limit of {} nodes; narrow it with --depth or --min",
                      format_count(kMostInvertedNodes)));
    }
  }
  return branches;
}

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
    std::ranges::stable_sort(children[node], {}, [&](NodeId child) { return branches.weights[child]; });
    for (const NodeId child : children[node]) pending.emplace_back(child, index);
  }
  return ordered;
}

}  // namespace

std::vector<TreeNode> call_tree(const Profile& profile, const Metric& metric, const TreeOptions& options) {
  const double least = options.min_share * std::abs(metric.total());
  return in_pre_order(
      options.inverted ? bottom_up(profile, metric, options, least) : top_down(profile, metric), options,
      least);
}

bool tree_is_estimated(const Metric& metric, bool inverted) {
  return metric.accuracy != Accuracy::exact && (inverted || metric.accuracy != Accuracy::rounded);
}

}  // namespace spent::profile

#pragma once

#include <optional>
#include <vector>

#include "profile/profile.h"

namespace spent::profile {

struct TreeOptions {
  bool inverted = false;      ///< From the functions that were running, out to their callers.
  std::size_t max_depth = 0;  ///< 0: no limit.
  double min_share = 0;       ///< Leaves out nodes whose total is a smaller fraction of the whole.
};

struct TreeNode {
  std::optional<std::uint32_t> parent;
  std::uint32_t depth = 0;  ///< From 0.
  FunctionId function;
  NodeId source;                       ///< One of the profile's nodes that it stands for.
  std::optional<std::int64_t> number;  ///< The file's own.
  double self = 0;
  double total = 0;
};

/// The tree of functions in pre-order, largest sibling first. Calls from different lines are merged,
/// unless the file numbers its nodes. Nodes without cost are left out unless they are numbered.
std::vector<TreeNode> call_tree(const Profile& profile, const Metric& metric,
                                const TreeOptions& options = {});

/// Whether the tree's figures are estimates: inverting one adds up rounded rows.
bool tree_is_estimated(const Metric& metric, bool inverted);

}  // namespace spent::profile

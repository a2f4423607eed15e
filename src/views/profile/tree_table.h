#pragma once

#include "profile/call_tree.h"
#include "views/table.h"

namespace spent::views {

/// It refers to its arguments.
Table tree_table(const profile::Profile& profile, const profile::Metric& metric,
                 const std::vector<profile::TreeNode>& nodes, bool inverted);

}  // namespace spent::views

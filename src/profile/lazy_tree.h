#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "profile/sums.h"

namespace spent::profile {

/// The tree of functions, from the top or inverted, for a view that shows a little of it at a time. Where
/// call_tree works out all of it, this opens a branch when it is asked for. Calls from different lines, and
/// stacks that the file numbers apart, are merged.
class LazyTree {
 public:
  using Index = std::uint32_t;
  struct Branch {
    Index parent = 0;
    std::uint32_t depth = 0;  ///< The root, at index 0, has 0.
    FunctionId function;
    NodeId node;  ///< The costliest of the profile's nodes that it stands for.
    double self = 0;
    double total = 0;
    double weight = 0;  ///< The size of all that is in and below it.
    double offset = 0;  ///< The weight of all that is before it.
  };

  /// The profile and the metric must outlive it.
  LazyTree(const Sums& sums, const Metric& metric, bool inverted);

  /// Holds until a branch is opened.
  const Branch& operator[](Index branch) const { return branches_[branch]; }
  /// The first and one past the last, the heaviest first. Those without cost are left out.
  std::pair<Index, Index> children(Index branch);
  /// The child with this function, if there is one.
  std::optional<Index> child(Index branch, FunctionId function);
  /// From the top, the branch that a node is part of, or the nearest caller's that has any cost.
  Index branch_of(NodeId node);

 private:
  /// A node that a branch stands for, and when inverted, the node whose own cost has come up to it.
  struct Member {
    NodeId node;
    NodeId leaf;
  };
  struct Opening {
    std::vector<Member> members;  ///< Until it is opened.
    std::optional<std::pair<Index, Index>> children;
  };

  FunctionId function_of(NodeId node) const { return profile_.symbols[profile_.tree.frame(node)].function; }
  std::vector<Member> members_below(Index branch);

  Sums sums_;
  const Profile& profile_;
  const Metric& metric_;
  bool inverted_;
  std::vector<Branch> branches_;
  std::vector<Opening> openings_;
  std::vector<Index> slots_;  ///< By function: 1 + its place among the children being gathered, or 0.
};

}  // namespace spent::profile

#include "profile/lazy_tree.h"

#include <algorithm>
#include <cmath>

namespace spent::profile {

LazyTree::LazyTree(const Sums& sums, const Metric& metric, bool inverted)
    : sums_(sums),
      profile_(sums.profile()),
      metric_(metric),
      inverted_(inverted),
      openings_(1),
      slots_(profile_.symbols.functions().size()) {
  profile_.require_stacks();
  Branch& root = branches_.emplace_back(Branch{.node = kRoot, .total = sums.total(metric)});
  if (inverted) {
    for (const double self : metric.self) root.weight += std::abs(self);
    return;
  }
  const bool stated = !metric.stated.node_totals.empty();
  root.weight = std::max(sums.node_weights(metric)[kRoot], stated ? std::abs(root.total) : 0);
  openings_.front().members = {{kRoot, kRoot}};
}

std::vector<LazyTree::Member> LazyTree::members_below(Index branch) {
  std::vector<Member> members = std::move(openings_[branch].members);
  if (inverted_) {
    if (branch == 0) {
      for (NodeId node(1); node < metric_.self.size(); node = NodeId(node + 1)) {
        if (metric_.self[node] != 0) members.push_back({node, node});
      }
    }
    for (Member& member : members) {
      if (branch != 0) member.node = profile_.tree.parent(member.node);
      while (member.node != kRoot && !function_of(member.node).valid())
        member.node = profile_.tree.parent(member.node);
    }
    std::erase_if(members, [](const Member& member) { return member.node == kRoot; });
    return members;
  }
  const std::vector<double>& weights = sums_.node_weights(metric_);
  std::vector<Member> below;
  for (std::size_t index = 0; index < members.size(); ++index) {
    sums_.nesting().for_each_child(members[index].node, [&](NodeId callee) {
      if (weights[callee] == 0) return;
      // A frame without a function is seen through.
      (function_of(callee).valid() ? below : members).push_back({callee, callee});
    });
  }
  return below;
}

std::pair<LazyTree::Index, LazyTree::Index> LazyTree::children(Index branch) {
  if (openings_[branch].children) return *openings_[branch].children;
  struct Gathered {
    Branch branch;
    std::vector<Member> members;
    double heaviest = -1;
  };
  const std::vector<double>& totals = inverted_ ? metric_.self : sums_.node_totals(metric_);
  const std::vector<double>& weights = inverted_ ? metric_.self : sums_.node_weights(metric_);
  std::vector<Gathered> found;
  for (const Member& member : members_below(branch)) {
    const FunctionId function = function_of(member.node);
    if (slots_[function] == 0) {
      found.push_back({{.parent = branch, .depth = branches_[branch].depth + 1, .function = function}});
      slots_[function] = static_cast<Index>(found.size());
    }
    Gathered& child = found[slots_[function] - 1];
    const double self = metric_.self[member.leaf];
    const double weight = std::abs(weights[member.leaf]);
    child.members.push_back(member);
    child.branch.self += inverted_ && branch != 0 ? 0 : self;
    child.branch.total += totals[member.leaf];
    child.branch.weight += weight;
    if (weight > child.heaviest) {
      child.heaviest = weight;
      child.branch.node = member.node;
    }
  }
  for (const Gathered& child : found) slots_[child.branch.function] = 0;
  std::ranges::stable_sort(found, {}, [](const Gathered& child) { return -child.branch.weight; });

  const auto first = static_cast<Index>(branches_.size());
  double offset = branches_[branch].offset;
  for (Gathered& child : found) {
    if (!(child.branch.weight > 0)) continue;
    child.branch.offset = std::exchange(offset, offset + child.branch.weight);
    branches_.push_back(child.branch);
    openings_.push_back({std::move(child.members)});
  }
  return openings_[branch].children.emplace(first, static_cast<Index>(branches_.size()));
}

std::optional<LazyTree::Index> LazyTree::child(Index branch, FunctionId function) {
  for (auto [child, end] = children(branch); child < end; ++child) {
    if (branches_[child].function == function) return child;
  }
  return std::nullopt;
}

LazyTree::Index LazyTree::branch_of(NodeId node) {
  std::vector<FunctionId> stack;
  for (; node != kRoot; node = profile_.tree.parent(node)) {
    if (function_of(node).valid()) stack.push_back(function_of(node));
  }
  Index branch = 0;
  for (; !stack.empty(); stack.pop_back()) {
    const std::optional<Index> next = child(branch, stack.back());
    if (!next) break;
    branch = *next;
  }
  return branch;
}

}  // namespace spent::profile

#include <algorithm>
#include <cmath>
#include <span>

#include "base/buckets.h"
#include "profile/call_graph/steps.h"

namespace spent::profile {
namespace {

// Expanding every path of a graph can take exponential room. So a cost is divided among paths only into
// parts of some size, and only so often; what is left goes down the heaviest path.
constexpr double kSmallestPart = 1.0 / 4000;
constexpr std::size_t kMostParts = 200'000;

/// One of the stacks under which a context is drawn.
struct Placement {
  NodeId parent;
  double share = 0;  ///< Of the context's cost.
};

class TreeEstimate {
 public:
  TreeEstimate(const CallGraph& graph, Profile& profile)
      : graph_(graph),
        profile_(profile),
        sites_(graph.contexts.size(), graph.sites.size(),
               [&](auto site) { return graph.sites[site].context; }),
        arriving_(graph.contexts.size(), graph.calls.size(),
                  [&](auto call) { return graph.calls[call].callee; }),
        looked_up_(graph.sites.size(), graph.costs.size() > 1) {
    for (const CallGraph::Call& call : graph.calls) {
      looked_up_[call.site] = true;
      if (!sites_[call.callee].empty()) looked_up_[sites_[call.callee][0]] = true;
    }
  }

  void add_costs(const CallGraph::Costs& costs, Metric& metric) {
    double total = 0;
    for (const double cost : costs.self) total += std::abs(cost);
    smallest_part_ = std::max(total * kSmallestPart, 1.0);
    parts_left_ = kMostParts;
    placements_.clear();
    slices_.assign(graph_.contexts.size(), {});

    const std::vector<double> uncalled = uncalled_costs(graph_, costs);
    for (const std::uint32_t context : calling_order(graph_, uncalled)) {
      place(context, costs, uncalled[context]);
      share_lines(context, costs, metric);
    }
  }

  /// Each count goes below the heaviest placement of its caller, for the costs added last.
  void add_calls(const std::vector<FrameId>& entries, Metric& metric) {
    for (const CallGraph::Call& call : graph_.calls) {
      if (call.count == 0) continue;
      const NodeId site = node(placements(graph_.caller(call))[0], call.site);
      metric.add(profile_.tree.child(site, entries[call.callee]), call.count);
    }
  }

 private:
  struct Slice {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
  };

  /// Heaviest first; empty until the context is placed.
  std::span<const Placement> placements(std::size_t context) const {
    return std::span(placements_).subspan(slices_[context].first, slices_[context].size);
  }
  NodeId node(const Placement& placement, std::size_t site) {
    return profile_.tree.child(placement.parent, graph_.sites[site].frame);
  }

  /// A line that calls nothing is never looked up again, unless for another metric or for a count of calls.
  /// So it is only appended, and may get a sibling with the same frame.
  NodeId node_for_cost(const Placement& placement, std::size_t site) {
    return looked_up_[site] ? node(placement, site)
                            : profile_.tree.append(placement.parent, graph_.sites[site].frame);
  }

  /// Calls that close a cycle come from contexts that have no placement yet, and so add none.
  void place(std::uint32_t context, const CallGraph::Costs& costs, double uncalled) {
    found_.clear();
    for (const std::uint32_t call : arriving_[context]) {
      if (costs.inclusive[call] != 0) follow(graph_.calls[call], std::abs(costs.inclusive[call]));
    }
    // Less is what rounding leaves of costs with fractions.
    if ((uncalled >= 1 && !graph_.contexts[context].always_called) || found_.empty())
      found_.push_back({kRoot, std::max(uncalled, 1.0)});
    double sum = 0;
    for (const Placement& placement : found_) sum += placement.share;
    if (found_.size() > 1) {
      std::stable_sort(found_.begin(), found_.end(),
                       [](const auto& a, const auto& b) { return a.share > b.share; });
    }
    slices_[context] = {static_cast<std::uint32_t>(placements_.size()),
                        static_cast<std::uint32_t>(found_.size())};
    for (const Placement& placement : found_)
      placements_.push_back({placement.parent, placement.share / sum});
  }

  void follow(const CallGraph::Call& call, double cost) {
    const auto callers = placements(graph_.caller(call));
    if (callers.empty()) return;
    double left = cost;
    for (const Placement& caller : callers.subspan(1)) {
      if (!may_divide(cost * caller.share, 1)) break;
      found_.push_back({node(caller, call.site), cost * caller.share});
      left -= cost * caller.share;
    }
    found_.push_back({node(callers[0], call.site), left});
  }

  bool may_divide(double cost, std::size_t parts) {
    if (cost < smallest_part_ || parts > parts_left_) return false;
    parts_left_ -= parts;
    return true;
  }

  /// Large placements take their share of every line. The others are filled one after another from what
  /// is left, so that their number is added to that of the lines, not multiplied by it.
  void share_lines(std::uint32_t context, const CallGraph::Costs& costs, Metric& metric) {
    const auto targets = placements(context);
    const auto sites = sites_[context];
    double own = 0;
    for (const std::uint32_t site : sites) own += std::abs(costs.self[site]);
    std::size_t large = 0;
    while (large + 1 < targets.size() && may_divide(own * targets[large].share, sites.size())) ++large;

    std::size_t filling = large;
    double room = own * targets[filling].share;
    for (const std::uint32_t site : sites) {
      const double cost = std::abs(costs.self[site]);
      double left = cost;
      const auto give = [&](const Placement& target, double wanted) {
        const double amount = wanted >= left ? left : std::clamp(std::round(wanted), 0.0, left);
        if (amount > 0) metric.add(node_for_cost(target, site), std::copysign(amount, costs.self[site]));
        left -= amount;
        return amount;
      };
      for (const Placement& target : targets.first(large)) give(target, cost * target.share);
      while (left > 0) {
        room -= give(targets[filling], filling + 1 == targets.size() ? left : room);
        if (left > 0) room += own * targets[++filling].share;
      }
    }
  }

  const CallGraph& graph_;
  Profile& profile_;
  const Buckets sites_;          ///< Of each context.
  const Buckets arriving_;       ///< The calls to each context.
  std::vector<bool> looked_up_;  ///< For each site.

  std::vector<Placement> placements_;
  std::vector<Slice> slices_;     ///< For each context, its part of placements_.
  std::vector<Placement> found_;  ///< For the context being placed; shares are still costs.
  double smallest_part_ = 0;
  std::size_t parts_left_ = 0;
};

}  // namespace

void estimate_tree(const CallGraph& graph, const std::vector<FrameId>& entries, Profile& profile,
                   Metric* call_counts) {
  TreeEstimate estimate(graph, profile);
  for (std::size_t index = 0; index < graph.costs.size(); ++index) {
    estimate.add_costs(graph.costs[index], profile.metrics[index]);
    if (index == 0 && call_counts != nullptr) estimate.add_calls(entries, *call_counts);
  }
}

}  // namespace spent::profile

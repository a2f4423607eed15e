#include <algorithm>
#include <cmath>

#include "base/buckets.h"
#include "formats/interchange/callgrind/graph_order.h"
#include "formats/interchange/callgrind/named_graph.h"

namespace spent::formats::callgrind {
namespace {

using profile::kRoot;
using profile::NodeId;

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
  TreeEstimate(const NamedGraph& graph, profile::Profile& profile)
      : graph_(graph),
        profile_(profile),
        sites_(graph.contexts.size(), graph.sites.size(),
               [&](auto site) { return graph.sites[site].context; }),
        arriving_(graph.contexts.size(), graph.calls.size(),
                  [&](auto call) { return graph.calls[call].callee; }),
        looked_up_(graph.sites.size(), graph.events.size() > 1) {
    for (const Call& call : graph.calls) {
      looked_up_[call.site] = true;
      if (!sites_[call.callee].empty()) looked_up_[sites_[call.callee][0]] = true;
    }
  }

  void add_event(const Event& event, profile::Metric& metric) {
    double total = 0;
    for (const double cost : event.self) total += std::abs(cost);
    smallest_part_ = std::max(total * kSmallestPart, 1.0);
    parts_left_ = kMostParts;
    placements_.clear();
    spans_.assign(graph_.contexts.size(), {});

    const std::vector<double> uncalled = uncalled_costs(event);
    for (const std::uint32_t context : order(uncalled)) {
      place(context, event, uncalled[context]);
      deal(context, event, metric);
    }
  }

  /// Each count goes below the heaviest placement of its caller, for the event added last.
  void add_calls(profile::Metric& metric) {
    for (const Call& call : graph_.calls) {
      if (call.count == 0) continue;
      const NodeId site = node(placements(graph_.caller(call))[0], call.site);
      metric.add(profile_.tree.child(site, graph_.entries[call.callee]), call.count);
    }
  }

 private:
  struct Span {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
  };

  /// Heaviest first; empty until the context is placed.
  std::span<const Placement> placements(std::size_t context) const {
    return std::span(placements_).subspan(spans_[context].first, spans_[context].size);
  }
  NodeId node(const Placement& placement, std::size_t site) {
    return profile_.tree.child(placement.parent, graph_.frames[site]);
  }

  /// A line that calls nothing is never looked up again, unless for another event or for a count of calls.
  /// So it is only appended, and may get a sibling with the same frame.
  NodeId node_for_cost(const Placement& placement, std::size_t site) {
    return looked_up_[site] ? node(placement, site)
                            : profile_.tree.append(placement.parent, graph_.frames[site]);
  }

  /// For each context, the cost that no call to it accounts for: that of being outermost.
  std::vector<double> uncalled_costs(const Event& event) const {
    std::vector<double> costs(graph_.contexts.size());
    for (std::size_t site = 0; site < graph_.sites.size(); ++site)
      costs[graph_.sites[site].context] += event.self[site];
    for (std::size_t call = 0; call < graph_.calls.size(); ++call) {
      costs[graph_.caller(graph_.calls[call])] += event.inclusive[call];
      costs[graph_.calls[call].callee] -= event.inclusive[call];
    }
    return costs;
  }

  std::vector<std::uint32_t> order(const std::vector<double>& uncalled) const {
    std::vector<std::uint32_t> starts(uncalled.size());
    std::iota(starts.begin(), starts.end(), 0);
    std::stable_sort(starts.begin(), starts.end(), [&](auto a, auto b) { return uncalled[a] > uncalled[b]; });
    std::vector<Edge> edges;
    edges.reserve(graph_.calls.size());
    for (const Call& call : graph_.calls) {
      edges.push_back(
          {static_cast<std::uint32_t>(graph_.caller(call)), static_cast<std::uint32_t>(call.callee)});
    }
    return callers_first(edges, starts);
  }

  /// Calls that close a cycle come from contexts that have no placement yet, and so add none.
  void place(std::uint32_t context, const Event& event, double uncalled) {
    found_.clear();
    for (const std::uint32_t call : arriving_[context]) {
      if (event.inclusive[call] != 0) follow(graph_.calls[call], std::abs(event.inclusive[call]));
    }
    if (uncalled > 0 || found_.empty()) found_.push_back({kRoot, std::max(uncalled, 1.0)});
    double sum = 0;
    for (const Placement& placement : found_) sum += placement.share;
    if (found_.size() > 1) {
      std::stable_sort(found_.begin(), found_.end(),
                       [](const auto& a, const auto& b) { return a.share > b.share; });
    }
    spans_[context] = {static_cast<std::uint32_t>(placements_.size()),
                       static_cast<std::uint32_t>(found_.size())};
    for (const Placement& placement : found_)
      placements_.push_back({placement.parent, placement.share / sum});
  }

  void follow(const Call& call, double cost) {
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
  void deal(std::uint32_t context, const Event& event, profile::Metric& metric) {
    const auto places = placements(context);
    const auto sites = sites_[context];
    double own = 0;
    for (const std::uint32_t site : sites) own += std::abs(event.self[site]);
    std::size_t large = 0;
    while (large + 1 < places.size() && may_divide(own * places[large].share, sites.size())) ++large;

    std::size_t filling = large;
    double room = own * places[filling].share;
    for (const std::uint32_t site : sites) {
      const double cost = std::abs(event.self[site]);
      double left = cost;
      const auto give = [&](const Placement& place, double wanted) {
        const double amount = std::clamp(std::round(wanted), 0.0, left);
        if (amount > 0) metric.add(node_for_cost(place, site), std::copysign(amount, event.self[site]));
        left -= amount;
        return amount;
      };
      for (const Placement& place : places.first(large)) give(place, cost * place.share);
      while (left > 0) {
        room -= give(places[filling], filling + 1 == places.size() ? left : room);
        if (left > 0) room += own * places[++filling].share;
      }
    }
  }

  const NamedGraph& graph_;
  profile::Profile& profile_;
  const Buckets sites_;          ///< Of each context.
  const Buckets arriving_;       ///< The calls to each context.
  std::vector<bool> looked_up_;  ///< For each site.

  std::vector<Placement> placements_;
  std::vector<Span> spans_;       ///< For each context, its part of placements_.
  std::vector<Placement> found_;  ///< For the context being placed; shares are still costs.
  double smallest_part_ = 0;
  std::size_t parts_left_ = 0;
};

}  // namespace

void estimate_tree(const NamedGraph& graph, profile::Profile& profile, profile::Metric* calls) {
  TreeEstimate estimate(graph, profile);
  for (std::size_t event = 0; event < graph.events.size(); ++event) {
    estimate.add_event(graph.events[event], profile.metrics[event]);
    if (event == 0 && calls) estimate.add_calls(*calls);
  }
}

void add_flat_costs(const NamedGraph& graph, profile::Profile& profile, profile::Metric* calls) {
  for (std::size_t event = 0; event < graph.events.size(); ++event) {
    for (std::size_t site = 0; site < graph.sites.size(); ++site)
      profile.metrics[event].table.selves[graph.frames[site]] += graph.events[event].self[site];
  }
  if (calls == nullptr) return;
  for (const Call& call : graph.calls) calls->table.selves[graph.entries[call.callee]] += call.count;
}

}  // namespace spent::formats::callgrind

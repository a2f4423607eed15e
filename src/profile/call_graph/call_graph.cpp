#include "profile/call_graph/call_graph.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "profile/call_graph/graph_order.h"
#include "profile/call_graph/steps.h"

namespace spent::profile {
namespace {

/// For each context, the frame of its first site.
std::vector<FrameId> entry_frames(const CallGraph& graph, Symbols& symbols) {
  std::vector<FrameId> entries(graph.contexts.size());
  for (const CallGraph::Site& site : graph.sites) {
    if (!entries[site.context].valid()) entries[site.context] = site.frame;
  }
  for (std::size_t context = 0; context < entries.size(); ++context) {
    if (!entries[context].valid()) entries[context] = symbols.add_frame({graph.contexts[context].function});
  }
  return entries;
}

/// Rises and falls cancel within a frame or a node, so their sizes are added up before that.
void state_total_of_differences(const CallGraph::Costs& costs, Metric& metric) {
  if (std::ranges::none_of(costs.self, [](double cost) { return cost < 0; })) return;
  double total = 0;
  for (const double cost : costs.self) total += std::abs(cost);
  metric.stated.total = total;
}

}  // namespace

std::vector<double> uncalled_costs(const CallGraph& graph, const CallGraph::Costs& costs) {
  std::vector<double> uncalled(graph.contexts.size());
  for (std::size_t site = 0; site < graph.sites.size(); ++site)
    uncalled[graph.sites[site].context] += costs.self[site];
  for (std::size_t call = 0; call < graph.calls.size(); ++call) {
    uncalled[graph.caller(graph.calls[call])] += costs.inclusive[call];
    uncalled[graph.calls[call].callee] -= costs.inclusive[call];
  }
  return uncalled;
}

std::vector<std::uint32_t> calling_order(const CallGraph& graph, const std::vector<double>& uncalled) {
  std::vector<std::uint32_t> starts(uncalled.size());
  std::iota(starts.begin(), starts.end(), 0);
  std::stable_sort(starts.begin(), starts.end(), [&](auto a, auto b) { return uncalled[a] > uncalled[b]; });
  std::vector<Edge> edges;
  edges.reserve(graph.calls.size());
  for (const CallGraph::Call& call : graph.calls)
    edges.push_back(
        {static_cast<std::uint32_t>(graph.caller(call)), static_cast<std::uint32_t>(call.callee)});
  return callers_first(edges, starts);
}

void add_call_graph(const CallGraph& graph, Profile& profile, std::optional<std::size_t> call_counts,
                    std::optional<Grouping> only_table) {
  const std::vector<FrameId> entries = entry_frames(graph, profile.symbols);
  if (!graph.calls.empty()) state_totals(graph, profile, only_table);
  for (std::size_t index = 0; index < graph.costs.size(); ++index) {
    if (!graph.calls.empty()) profile.metrics[index].accuracy = Accuracy::tree_estimated;
    state_total_of_differences(graph.costs[index], profile.metrics[index]);
  }

  Metric* const counts = call_counts ? &profile.metrics[*call_counts] : nullptr;
  if (only_table != Grouping::function && only_table != Grouping::line)
    return estimate_tree(graph, entries, profile, counts);

  profile.keep_only_table(*only_table);
  for (std::size_t index = 0; index < graph.costs.size(); ++index) {
    for (std::size_t site = 0; site < graph.sites.size(); ++site)
      profile.metrics[index].table.selves[graph.sites[site].frame] += graph.costs[index].self[site];
  }
  if (counts == nullptr) return;
  for (const CallGraph::Call& call : graph.calls) counts->table.selves[entries[call.callee]] += call.count;
}

}  // namespace spent::profile

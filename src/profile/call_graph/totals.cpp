#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>

#include "profile/call_graph/graph_order.h"
#include "profile/call_graph/steps.h"

namespace spent::profile {
namespace {

/// Adding up the calls of a recursive function counts its deeper levels again. Two of these sums avoid that.
struct FunctionSums {
  double self = 0;
  /// Own cost and calls to other functions, at any level. Too high only if those call back.
  double outward = 0;
  /// Own cost and all calls, at the outermost level. Exact if the file tells levels apart.
  double outermost = 0;
};

class FunctionTotals {
 public:
  FunctionTotals(const CallGraph& graph, std::size_t functions) : graph_(graph) {
    for (const CallGraph::Call& call : graph.calls) {
      edges_.push_back({static_cast<std::uint32_t>(graph.contexts[graph.caller(call)].function),
                        static_cast<std::uint32_t>(graph.contexts[call.callee].function)});
    }
    leaders_ = cycle_leaders(edges_, functions);
    cycle_sizes_.resize(functions);
    for (const std::uint32_t leader : leaders_) ++cycle_sizes_[leader];
  }

  void state_functions(const CallGraph::Costs& costs, Stated& stated) const {
    std::vector<FunctionSums> functions(leaders_.size());
    std::vector<double> cycles(functions.size());  // By leader: own costs, and calls that leave the cycle.
    double whole = 0;
    for (std::size_t site = 0; site < graph_.sites.size(); ++site) {
      const auto [function, nested, always_called] = graph_.contexts[graph_.sites[site].context];
      const double cost = costs.self[site];
      functions[function].self += cost;
      functions[function].outward += cost;
      if (!nested) functions[function].outermost += cost;
      cycles[leaders_[function]] += cost;
      whole += std::abs(cost);
    }
    for (std::size_t index = 0; index < edges_.size(); ++index) {
      const ContextId caller = graph_.caller(graph_.calls[index]);
      const auto [from, to] = edges_[index];
      const double cost = costs.inclusive[index];
      if (from != to) functions[from].outward += cost;
      if (!graph_.contexts[caller].nested && caller != graph_.calls[index].callee)
        functions[from].outermost += cost;
      if (leaders_[from] != leaders_[to]) cycles[leaders_[from]] += cost;
    }

    for (std::size_t function = 0; function < functions.size(); ++function) {
      const FunctionSums& sums = functions[function];
      double total = sums.outward;
      // Outside a cycle that is exact. Within one each of these is an upper bound.
      if (const std::uint32_t leader = leaders_[function]; cycle_sizes_[leader] > 1)
        total = std::max(sums.self, std::min({total, sums.outermost, cycles[leader]}));
      // Calls can cost more than the whole where the file has lost their callees, or rounds each figure.
      stated.function_totals[FunctionId(function)] = std::min(total, whole);
    }
  }

  void state_arcs(const CallGraph::Costs& costs, Stated& stated) const {
    absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> indexes;
    for (std::size_t index = 0; index < edges_.size(); ++index) {
      const auto [from, to] = edges_[index];
      const bool deeper = from == to && graph_.contexts[graph_.caller(graph_.calls[index])].nested;
      if (costs.inclusive[index] == 0 || deeper) continue;
      const auto [entry, added] = indexes.try_emplace({from, to}, stated.arcs.size());
      if (added) stated.arcs.push_back({FunctionId(from), FunctionId(to)});
      stated.arcs[entry->second].value += costs.inclusive[index];
    }
    for (Arc& arc : stated.arcs) {
      if (leaders_[arc.caller] != leaders_[arc.callee]) continue;
      arc.value =
          std::min({arc.value, stated.function_totals[arc.caller], stated.function_totals[arc.callee]});
    }
  }

 private:
  const CallGraph& graph_;
  std::vector<Edge> edges_;  ///< For each call, between functions.
  std::vector<std::uint32_t> leaders_;
  std::vector<std::uint32_t> cycle_sizes_;  ///< By leader.
};

}  // namespace

void state_totals(const CallGraph& graph, Profile& profile, std::optional<Grouping> only_table) {
  const FunctionTotals totals(graph, profile.symbols.functions().size());
  for (std::size_t index = 0; index < graph.costs.size(); ++index) {
    Stated& stated = profile.metrics[index].stated;
    totals.state_functions(graph.costs[index], stated);
    if (!only_table) totals.state_arcs(graph.costs[index], stated);
  }
  if (!only_table || only_table == Grouping::line) state_line_totals(graph, profile);
}

}  // namespace spent::profile

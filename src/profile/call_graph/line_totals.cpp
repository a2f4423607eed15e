#include <algorithm>
#include <cmath>
#include <map>

#include "base/buckets.h"
#include "profile/call_graph/steps.h"

// A line can be on one stack several times: in a recursive function, or where a closure, a template or
// inlined code shares it with a caller. Only the outermost time counts. So each context adds to a line no
// more than the part of its cost that may have been reached without passing through that line.
namespace spent::profile {
namespace {

/// From one line. Stopping early only leaves the bound higher, and keeps the work linear.
constexpr std::size_t kMostCallsFollowed = 256;

class LineTotals {
 public:
  LineTotals(const CallGraph& graph, const Symbols& symbols)
      : graph_(graph),
        symbols_(symbols),
        sites_(symbols.ranges().size() + 1, graph.sites.size(), [&](auto site) { return line_of(site); }),
        calls_(sites_.size(), graph.calls.size(), [&](auto call) { return line_of(graph.calls[call].site); }),
        leaving_(graph.contexts.size(), graph.calls.size(),
                 [&](auto call) { return graph.caller(graph.calls[call]); }),
        order_(calling_order(graph, uncalled_costs(graph, graph.costs.front()))),
        ranks_(order_.size()) {
    for (std::uint32_t rank = 0; rank < order_.size(); ++rank) ranks_[order_[rank]] = rank;
  }

  void state(const CallGraph::Costs& costs, Stated& stated) {
    double whole = 0;
    totals_.assign(graph_.contexts.size(), 0);
    for (std::size_t site = 0; site < graph_.sites.size(); ++site) {
      totals_[graph_.sites[site].context] += costs.self[site];
      whole += std::abs(costs.self[site]);
    }
    for (std::size_t index = 0; index < graph_.calls.size(); ++index) {
      const CallGraph::Call& call = graph_.calls[index];
      if (graph_.caller(call) != call.callee) totals_[graph_.caller(call)] += costs.inclusive[index];
    }
    for (std::size_t line = 0; line + 1 < sites_.size(); ++line) {
      double total = 0;
      for (const std::uint32_t site : sites_[line]) total += costs.self[site];
      if (!calls_[line].empty()) total = std::max(total, std::min(bound(line, costs, stated), whole));
      stated.line_totals[RangeId(line)] = total;
    }
  }

 private:
  /// Costs by the rank of a context, so that callers come first.
  using ByRank = std::map<std::uint32_t, double>;

  /// Sites without a line share one past the last.
  std::size_t line_of(std::size_t site) const {
    const RangeId range = symbols_[graph_.sites[site].frame].range;
    return range.valid() ? std::size_t{range} : symbols_.ranges().size();
  }

  double bound(std::size_t line, const CallGraph::Costs& costs, const Stated& stated) const {
    ByRank on_line;
    for (const std::uint32_t site : sites_[line])
      on_line[ranks_[graph_.sites[site].context]] += costs.self[site];
    for (const std::uint32_t call : calls_[line])
      on_line[ranks_[graph_.caller(graph_.calls[call])]] += costs.inclusive[call];

    ByRank under = on_line.size() > 1 ? surely_under(line, costs, on_line.rbegin()->first) : ByRank();
    std::map<FunctionId, double> functions;
    for (const auto& [rank, cost] : on_line) {
      const std::uint32_t context = order_[rank];
      functions[graph_.contexts[context].function] += std::min(cost, rest_of(context, under[rank]));
    }
    double sum = 0;
    for (const auto& [function, cost] : functions) sum += std::min(cost, stated.function_totals.at(function));
    return sum;
  }

  /// For the contexts up to `last_rank`, how much of their cost must have the line further out on its stack.
  ByRank surely_under(std::size_t line, const CallGraph::Costs& costs, std::uint32_t last_rank) const {
    ByRank under;
    const auto pass = [&](const CallGraph::Call& call, double cost) {
      if (cost > 0 && graph_.caller(call) != call.callee) under[ranks_[call.callee]] += cost;
    };
    for (const std::uint32_t call : calls_[line]) pass(graph_.calls[call], costs.inclusive[call]);

    std::size_t followed = 0;
    for (auto next = under.begin(); next != under.end() && next->first < last_rank; ++next) {
      const std::uint32_t context = order_[next->first];
      const double elsewhere = rest_of(context, next->second);
      for (const std::uint32_t call : leaving_[context]) {
        if (++followed > kMostCallsFollowed) return under;
        if (line_of(graph_.calls[call].site) != line)
          pass(graph_.calls[call], costs.inclusive[call] - elsewhere);
      }
    }
    return under;
  }

  double rest_of(std::uint32_t context, double part) const { return std::max(totals_[context] - part, 0.0); }

  const CallGraph& graph_;
  const Symbols& symbols_;
  const Buckets sites_;    ///< On each line.
  const Buckets calls_;    ///< From each line.
  const Buckets leaving_;  ///< The calls from each context.
  const std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> ranks_;  ///< For each context, its position in order_.
  std::vector<double> totals_;        ///< For each context: its own cost and its calls to others.
};

}  // namespace

void state_line_totals(const CallGraph& graph, Profile& profile) {
  if (graph.costs.empty()) return;
  LineTotals totals(graph, profile.symbols);
  for (std::size_t index = 0; index < graph.costs.size(); ++index)
    totals.state(graph.costs[index], profile.metrics[index].stated);
}

}  // namespace spent::profile

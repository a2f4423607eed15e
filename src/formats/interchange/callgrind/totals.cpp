#include <algorithm>

#include "formats/interchange/callgrind/graph_order.h"
#include "formats/interchange/callgrind/named_graph.h"

namespace spent::formats::callgrind {
namespace {

using profile::FrameId;
using profile::FunctionId;

/// Adding up the calls of a recursive function counts its deeper levels again. These two sums avoid that.
struct Sums {
  /// Own cost and calls to other functions, at any level. Too high only if those call back.
  double outward = 0;
  /// Own cost and all calls, at the outermost level. Exact for a function if the file tells levels apart.
  double outermost = 0;
  double self = 0;

  void add_self(double cost, bool nested) {
    self += cost;
    outward += cost;
    if (!nested) outermost += cost;
  }
};

class Totals {
 public:
  Totals(const NamedGraph& graph, const profile::Symbols& symbols) : graph_(graph), symbols_(symbols) {
    for (const Call& call : graph.calls) {
      edges_.push_back({static_cast<std::uint32_t>(graph.functions[graph.caller(call)]),
                        static_cast<std::uint32_t>(graph.functions[call.callee])});
    }
    leaders_ = cycle_leaders(edges_, symbols.functions().size());
    cycle_sizes_.resize(leaders_.size());
    for (const std::uint32_t leader : leaders_) ++cycle_sizes_[leader];
  }

  profile::Stated of(const Event& event, std::optional<profile::Grouping> only_table) const {
    std::vector<Sums> functions(symbols_.functions().size());
    std::vector<Sums> frames(symbols_.frames().size());
    std::vector<double> cycles(functions.size());  // By leader: own costs, and calls that leave the cycle.
    for (std::size_t site = 0; site < graph_.sites.size(); ++site) {
      const ContextId context = graph_.sites[site].context;
      functions[graph_.functions[context]].add_self(event.self[site], graph_.nested[context]);
      frames[graph_.frames[site]].add_self(event.self[site], graph_.nested[context]);
      cycles[leaders_[graph_.functions[context]]] += event.self[site];
    }
    for (std::size_t index = 0; index < edges_.size(); ++index) {
      const Call& call = graph_.calls[index];
      const auto [from, to] = edges_[index];
      const double cost = event.inclusive[index];
      for (Sums* sums : {&functions[from], &frames[graph_.frames[call.site]]}) {
        if (from != to) sums->outward += cost;
        if (!graph_.nested[graph_.caller(call)] && graph_.caller(call) != call.callee)
          sums->outermost += cost;
      }
      if (leaders_[from] != leaders_[to]) cycles[leaders_[from]] += cost;
    }

    profile::Stated stated;
    for (std::size_t function = 0; function < functions.size(); ++function) {
      const Sums& sums = functions[function];
      double total = sums.outward;
      // Outside a cycle that is exact. Within one each of these is an upper bound.
      if (const std::uint32_t leader = leaders_[function]; cycle_sizes_[leader] > 1) {
        total = std::max(sums.self, std::min({total, sums.outermost, cycles[leader]}));
      }
      stated.function_totals[FunctionId(function)] = total;
    }
    if (!only_table || only_table == profile::Grouping::line) state_lines(frames, stated);
    if (!only_table) state_arcs(event, stated);
    return stated;
  }

 private:
  void state_lines(const std::vector<Sums>& frames, profile::Stated& stated) const {
    for (std::size_t index = 0; index < frames.size(); ++index) {
      const profile::Frame& frame = symbols_[FrameId(index)];
      if (!frame.range.valid()) continue;
      const double total = std::max(frames[index].outward, frames[index].outermost);
      stated.line_totals[frame.range] += std::min(total, stated.function_totals[frame.function]);
    }
  }

  void state_arcs(const Event& event, profile::Stated& stated) const {
    absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> indexes;
    for (std::size_t index = 0; index < edges_.size(); ++index) {
      const auto [from, to] = edges_[index];
      if (event.inclusive[index] == 0 || (from == to && graph_.nested[graph_.caller(graph_.calls[index])]))
        continue;
      const auto [entry, added] = indexes.try_emplace({from, to}, stated.arcs.size());
      if (added) stated.arcs.push_back({FunctionId(from), FunctionId(to)});
      stated.arcs[entry->second].value += event.inclusive[index];
    }
    for (profile::Arc& arc : stated.arcs) {
      if (leaders_[arc.caller] != leaders_[arc.callee]) continue;
      arc.value =
          std::min({arc.value, stated.function_totals[arc.caller], stated.function_totals[arc.callee]});
    }
  }

  const NamedGraph& graph_;
  const profile::Symbols& symbols_;
  std::vector<Edge> edges_;  ///< For each call, between functions.
  std::vector<std::uint32_t> leaders_;
  std::vector<std::uint32_t> cycle_sizes_;  ///< By leader.
};

}  // namespace

void state_totals(const NamedGraph& graph, profile::Profile& profile,
                  std::optional<profile::Grouping> only_table) {
  const Totals totals(graph, profile.symbols);
  for (std::size_t event = 0; event < graph.events.size(); ++event) {
    profile.metrics[event].stated = totals.of(graph.events[event], only_table);
  }
}

}  // namespace spent::formats::callgrind

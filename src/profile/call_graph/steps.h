#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "profile/call_graph/call_graph.h"

/// The steps of add_call_graph().
namespace spent::profile {

/// States the totals of functions, lines and calls, less those that `only_table` does not need.
void state_totals(const CallGraph& graph, Profile& profile, std::optional<Grouping> only_table);

/// States the total of each line, given those of the functions. It is exact for a line of one function that
/// does not recur, and otherwise never too low.
void state_line_totals(const CallGraph& graph, Profile& profile);

/// Builds a tree that shares each context's cost among its callers in proportion to the cost of their
/// calls. Every cost is placed once, so self costs stay exact; a cost is divided only into whole numbers.
/// `entries` has, for each context, the frame that its calls are counted at.
void estimate_tree(const CallGraph& graph, const std::vector<FrameId>& entries, Profile& profile,
                   Metric* call_counts);

/// For each context, the cost that no call to it accounts for: that of being outermost.
std::vector<double> uncalled_costs(const CallGraph& graph, const CallGraph::Costs& costs);

/// The contexts, callers before callees. A cycle is entered from the costliest outermost context.
std::vector<std::uint32_t> calling_order(const CallGraph& graph, const std::vector<double>& uncalled);

}  // namespace spent::profile

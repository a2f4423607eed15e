#pragma once

#include <vector>

#include "formats/interchange/callgrind/call_graph.h"
#include "profile/aggregate.h"

namespace spent::formats::callgrind {

/// A call graph and its place among a profile's symbols, where a function's contexts are one function.
struct NamedGraph : CallGraph {
  std::vector<profile::FunctionId> functions;  ///< For each context.
  std::vector<bool> nested;                    ///< For each context: whether it is a deeper level, as f'2 is.
  std::vector<profile::FrameId> frames;        ///< For each site.
  std::vector<profile::FrameId> entries;       ///< For each context, the frame that calls to it count for.
};

// For all three, the profile's first metrics are the graph's events.

/// States the totals of functions, lines and calls, which the graph gives without any tree. It leaves out
/// those that `only_table` does not need.
void state_totals(const NamedGraph& graph, profile::Profile& profile,
                  std::optional<profile::Grouping> only_table);

/// Builds a tree that shares each context's cost among its callers in proportion to the cost of their
/// calls. Every cost is placed once and in whole numbers, so self costs stay exact. Counts of calls go to
/// the metric `calls`, if it is not null.
void estimate_tree(const NamedGraph& graph, profile::Profile& profile, profile::Metric* calls);

/// In place of that tree, for a profile that keeps only a table: the self cost of each frame.
void add_flat_costs(const NamedGraph& graph, profile::Profile& profile, profile::Metric* calls);

}  // namespace spent::formats::callgrind

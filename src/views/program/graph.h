#pragma once

#include "base/json_writer.h"
#include "program/analysis.h"

/// The data flow as a graph: a node for each step, with the work that was fused into it, and an edge from
/// each producer to each consumer. A loop or conditional is a cluster with one inside for each region.
namespace spent::views {

/// An object of "nodes", "edges" and "clusters". A node's id is the index of its step.
void write_graph(JsonWriter& json, const program::Analysis& analysis);
void write_graph_dot(Output& out, const program::Analysis& analysis);

}  // namespace spent::views

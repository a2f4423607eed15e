#include "profile/estimates.h"

#include "base/columns.h"

namespace spent::profile {

void Stated::scale(double factor) {
  if (total) *total *= factor;
  for (double& value : node_totals) value *= factor;
  for (double& value : track_totals) value *= factor;
  for (auto& entry : frame_selves) entry.second *= factor;
  for (auto& entry : function_totals) entry.second *= factor;
  for (auto& entry : line_totals) entry.second *= factor;
  for (Arc& arc : arcs) arc.value *= factor;
}

void Stated::add(const Stated& other, const std::vector<NodeId>& nodes, SymbolMap& translate) {
  for (std::size_t node = 0; node < other.node_totals.size(); ++node)
    item_at(node_totals, nodes[node]) += other.node_totals[node];
  for (const auto& [function, value] : other.function_totals) function_totals[translate(function)] += value;
  for (const auto& [range, value] : other.line_totals) line_totals[translate(range)] += value;
  for (const Arc& arc : other.arcs) arcs.push_back({translate(arc.caller), translate(arc.callee), arc.value});
}

bool is_estimate(Accuracy accuracy, Basis basis) {
  if (accuracy == Accuracy::rounded) return basis == Basis::sum_of_nodes;
  if (accuracy == Accuracy::tree_estimated) return basis != Basis::stated;
  return accuracy == Accuracy::estimated;
}

Accuracy without_stated(Accuracy accuracy) {
  return accuracy == Accuracy::exact ? Accuracy::exact : Accuracy::estimated;
}

}  // namespace spent::profile

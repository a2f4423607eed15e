#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "profile/stack_tree.h"
#include "profile/symbol_map.h"

/// For files that do not give the exact cost of every stack: what they state instead, and which figures are
/// then estimates.
namespace spent::profile {

struct Arc {
  FunctionId caller;
  FunctionId callee;
  double value = 0;
};

/// Figures that a file states and its tree cannot give. Queries prefer them; a filter drops them.
struct Stated {
  std::optional<double> total;
  std::vector<double> node_totals;   ///< For every node, or empty.
  std::vector<double> track_totals;  ///< For every track, or empty.
  absl::flat_hash_map<FrameId, double> frame_selves;
  absl::flat_hash_map<FunctionId, double> function_totals;
  absl::flat_hash_map<RangeId, double> line_totals;
  std::vector<Arc> arcs;

  void scale(double factor);
  /// Adds another profile's figures by node, function, line and arc. `nodes` says where each of its nodes is.
  void add(const Stated& other, const std::vector<NodeId>& nodes, SymbolMap& translate);
};

/// How far a metric's figures can be trusted.
enum class Accuracy : std::uint8_t {
  exact,
  rounded,         ///< Each stated figure is rounded, so one that adds several is approximate.
  tree_estimated,  ///< The stated figures and the self costs are exact, and the tree is a guess that fits
                   ///< them.
  estimated,
};

/// What a figure was worked out from.
enum class Basis : std::uint8_t { stated, one_node, sum_of_nodes };

/// The one rule for which figures are marked as estimates.
bool is_estimate(Accuracy accuracy, Basis basis);

/// The accuracy of what is left when the stated figures are dropped.
Accuracy without_stated(Accuracy accuracy);

}  // namespace spent::profile

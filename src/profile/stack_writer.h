#pragma once

#include <optional>
#include <span>
#include <vector>

#include "profile/aggregate.h"

namespace spent::profile {

/// Fills a profile from one stack after another, each given as a change to the one before.
///
/// If only the table by one grouping is wanted, the stacks are not kept, so memory does not grow with their
/// number. Each frame then has one node, whose stated total is the cost of the stacks in which that frame
/// is the outermost of its group.
class StackWriter {
 public:
  /// The profile has all its frames and metrics, and no node yet.
  StackWriter(Profile& profile, std::optional<Grouping> only_table);

  std::size_t depth() const { return path_.size() - 1; }
  void call(FrameId frame) {
    if (!flat_) return path_.push_back(profile_.tree.child(path_.back(), frame));
    const std::uint32_t group = groups_[frame];
    if (group != Groups::kNone) ++open_[group];
    path_.push_back(flat_node(frame));
    if (sums_.size() < path_.size() * metrics_) sums_.resize(path_.size() * metrics_);
  }
  void return_to(std::size_t depth);
  /// Adds to the current stack's own cost: a value for each metric.
  void add(std::span<const double> values);
  void finish() { return_to(0); }

 private:
  Profile& profile_;
  std::size_t metrics_;
  bool flat_;
  std::vector<NodeId> path_{kRoot};

  // Only if flat.
  std::vector<std::uint32_t> groups_;  ///< For each frame.
  std::vector<std::uint32_t> open_;    ///< For each group, how many of its frames are on the path.
  std::vector<double> sums_;           ///< For each step of the path and each metric, its total so far.
};

}  // namespace spent::profile

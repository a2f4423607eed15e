#pragma once

#include <optional>
#include <span>
#include <vector>

#include "profile/aggregate.h"

namespace spent::profile {

/// Fills a profile from one stack after another, each given as a change to the one before.
///
/// If only the table by one grouping is wanted, the stacks are not kept, so memory does not grow with their
/// number.
class StackWriter {
 public:
  /// The profile has all its frames and metrics, and no node yet.
  StackWriter(Profile& profile, std::optional<Grouping> only_table);

  std::size_t depth() const { return flat_ ? frames_.size() : path_.size() - 1; }
  void call(FrameId frame) {
    if (!flat_) return path_.push_back(profile_.tree.child(path_.back(), frame));
    const std::uint32_t group = groups_[frame];
    if (group != Groups::kNone) ++open_[group];
    frames_.push_back(frame);
    if (sums_.size() <= frames_.size() * metrics_) sums_.resize((frames_.size() + 1) * metrics_);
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
  std::vector<FrameId> frames_;        ///< The current stack.
  std::vector<std::uint32_t> groups_;  ///< For each frame.
  std::vector<std::uint32_t> open_;    ///< For each group, how many of its frames are on the stack.
  std::vector<double> sums_;           ///< For each depth and each metric, its total so far.
};

}  // namespace spent::profile

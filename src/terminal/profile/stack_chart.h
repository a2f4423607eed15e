#pragma once

#include <vector>

#include "terminal/profile/model.h"

namespace spent::terminal {

/// A track's stacks in the order of time: a column for each slice, and a row for each level.
class StackChart {
 public:
  StackChart() = default;
  /// An invalid node leaves its column empty.
  StackChart(const profile::Profile& profile, const std::vector<profile::NodeId>& stacks);

  std::size_t depth(std::size_t column) const { return columns_[column].size(); }
  /// The frame at this level, or the innermost if the stack ends above it; invalid in an empty column.
  profile::NodeId node(std::size_t column, std::size_t level) const;
  /// The last of the levels that all stacks share, which say nothing about time.
  std::size_t shared_level() const { return shared_level_; }

  /// From level `top` down. The box at the cursor's column and level is selected, or with no
  /// level, every box of the selected function.
  void draw(const Area& area, ProfileModel& model, const Search& search, std::size_t top, std::size_t column,
            std::optional<std::size_t> level) const;

 private:
  struct Level {
    profile::NodeId node;
    profile::FunctionId function;
  };

  std::vector<std::vector<Level>> columns_;
  std::vector<std::size_t>
      shared_;  ///< For each column, how many levels it has in common with the one before.
  std::size_t shared_level_ = 0;
};

}  // namespace spent::terminal

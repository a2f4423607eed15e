#pragma once

#include <cmath>
#include <vector>

#include "profile/held/grid.h"
#include "profile/profile.h"
#include "profile/window.h"

namespace spent::profile {

/// What the tracks of a timeline did, in slices of time. The entries are summed once in blocks, so that a
/// grid goes through only the blocks that its slices cut. What lies outside a grid is left out.
class TrackLoads {
 public:
  /// The profile must outlive it.
  TrackLoads(const Profile& profile, unsigned threads);

  bool empty() const { return blocks_.empty(); }
  /// From the start of the first entry to the end of the last.
  const Window& extent() const { return extent_; }

  /// For each track, the part of each slice in which it worked. Spinning and idling are not work.
  std::vector<std::vector<double>> working_shares(const Grid& grid) const;
  /// The highest of the timeline's heap levels in each slice; NaN where it has none.
  std::vector<double> heap_levels(const Grid& grid) const;
  /// For each slice, the track's stack that took most of it; invalid where none ran. Where one track's equal
  /// samples fill a slice by the thousand, some hundreds of them decide.
  std::vector<NodeId> longest_stacks(TrackId track, const Grid& grid) const;

 private:
  struct Block {
    Window span;
    double heap_level = -1;
  };

  /// Calls visit(entry, its start, its track and stack and microseconds) for each entry, or each `step`th.
  void for_each_entry(std::size_t block, auto visit, std::size_t step = 1) const;
  /// For the slices from `first` up to `end`, calls whole(block, slice) for each block that lies within one,
  /// and part(entry, slice, the entry's part there) for the entries of the other blocks.
  void divide(const Grid& grid, std::size_t first, std::size_t end, auto whole, auto part) const;
  bool has_equal_samples() const { return tracks_ == 1 && clock_->per_sample.constant(); }
  void sum_blocks(std::size_t first, std::size_t end);

  const Profile& profile_;
  const Metric* clock_;
  double microseconds_;  ///< In the clock's unit.
  SampleValues starts_;
  std::size_t tracks_;
  std::size_t block_size_;
  unsigned threads_;
  Marks is_busy_;  ///< For each node.
  std::vector<Block> blocks_;
  std::vector<double> busy_;  ///< Microseconds: for each block in turn, of each track.
  Window extent_{INFINITY, -INFINITY};
};

}  // namespace spent::profile

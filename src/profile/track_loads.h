#pragma once

#include <cmath>
#include <vector>

#include "profile/held/grid.h"
#include "profile/profile.h"
#include "profile/window.h"

namespace spent::profile {

/// What the tracks of a timeline did, in slices of time. It knows when each block of entries lies, so a grid
/// goes through only the blocks in its sight. What lies outside a grid is left out.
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
  /// For each slice, the track's stack that took most of it; invalid where none ran.
  std::vector<NodeId> longest_stacks(TrackId track, const Grid& grid) const;

 private:
  /// Calls visit(entry, its start, its track and stack and microseconds).
  void for_each_entry(std::size_t block, auto visit) const;
  /// Gives each thread some of the slices, and calls work(visit_pieces) there. That calls its argument with
  /// (entry, slice, the entry's part in that slice).
  void divide(const Grid& grid, auto work) const;

  const Profile& profile_;
  const Metric* clock_;
  double microseconds_;  ///< In the clock's unit.
  SampleValues starts_;
  std::vector<double> busy_shares_;  ///< For each node, 1 or 0.
  unsigned threads_;
  std::vector<Window> blocks_;
  Window extent_{INFINITY, -INFINITY};
};

}  // namespace spent::profile

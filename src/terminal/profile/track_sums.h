#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "profile/held/grid.h"
#include "profile/profile.h"
#include "profile/window.h"

namespace spent::terminal {

/// What a track did in some stretch. Times are in microseconds.
struct TrackWork {
  double busy = 0;
  /// From a vote, weighted by time, that finds the stack with most of the stretch if there is one.
  profile::NodeId stack;
  double lead = 0;
  double heap_level = NAN;  ///< The highest.

  void add(const TrackWork& other, double share = 1) {
    busy += other.busy * share;
    lead += (stack == other.stack ? other.lead : -other.lead) * share;
    if (lead < 0 || !stack.valid()) stack = other.stack;
    lead = std::abs(lead);
    if (other.heap_level > heap_level || std::isnan(heap_level)) heap_level = other.heap_level;
  }
};

/// A timeline's entries, summed once in blocks, so that a view goes through only the blocks that its columns
/// cut.
class TrackSums {
 public:
  /// The profile must outlive it.
  TrackSums(const profile::Profile& profile, unsigned threads);

  bool empty() const { return blocks_.empty(); }
  const profile::Window& extent() const { return extent_; }
  /// For each track in turn, its work in each slice.
  std::vector<TrackWork> within(const profile::Grid& grid) const;

 private:
  struct Block {
    profile::Window span;
    std::vector<TrackWork> tracks;
  };

  /// Calls visit(track, span, work) for each entry of the block.
  void for_each_entry(std::size_t block, auto visit) const;

  const profile::Profile& profile_;
  const profile::Metric* clock_;
  double microseconds_;  ///< In the clock's unit.
  profile::SampleValues implied_starts_;
  std::vector<double> busy_shares_;  ///< For each node, 1 or 0.
  std::size_t block_size_;
  std::vector<Block> blocks_;
  profile::Window extent_{INFINITY, -INFINITY};
};

}  // namespace spent::terminal

#pragma once

#include <string>
#include <vector>

#include "profile/held/grid.h"
#include "profile/profile.h"
#include "profile/window.h"
#include "terminal/profile/figures.h"
#include "terminal/profile/track_sums.h"

namespace spent::terminal {

/// One row of the timeline: a level, a band of the heap, or how busy a track was.
struct Lane {
  std::string name;
  std::string unit;
  double full = 1;             ///< The value that fills the row.
  std::vector<double> values;  ///< For each column; NaN where unknown.
  profile::FunctionId band;
  profile::TrackId track;
  /// Of a track: the stack that ran longest in each column; invalid where none did.
  std::vector<profile::NodeId> stacks;
};

/// A profile over time.
class Lanes {
 public:
  /// Their profile must outlive it.
  Lanes(Figures& figures, unsigned threads);

  /// From the first thing to the last; empty if the profile has no times.
  const profile::Window& extent() const { return extent_; }
  /// The levels, the largest bands and the tracks, with a column for each slice of the grid.
  std::vector<Lane> within(const profile::Grid& grid) const;

 private:
  void find_bands(Figures& figures, unsigned threads);
  void add_entries(const profile::Grid& grid, std::vector<Lane>& lanes) const;

  const profile::Profile& profile_;
  TrackSums sums_;
  double peak_heap_;
  std::vector<Lane> bands_;  ///< With a value for each census.
  profile::Window extent_{0, 0};
};

}  // namespace spent::terminal

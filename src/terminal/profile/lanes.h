#pragma once

#include <string>
#include <vector>

#include "profile/held/grid.h"
#include "profile/profile.h"
#include "profile/track_loads.h"
#include "profile/window.h"
#include "terminal/profile/figures.h"

namespace spent::terminal {

/// One row of the timeline: a level, a band of the heap, or how busy a track was.
struct Lane {
  std::string name;
  std::string unit;
  double full = 1;             ///< The value that fills the row.
  std::vector<double> values;  ///< For each column; NaN where unknown.
  profile::FunctionId band;
  profile::TrackId track;
};

/// A profile over time.
class Lanes {
 public:
  /// They must outlive it.
  explicit Lanes(const Figures& figures);

  /// From the first thing to the last; empty if the profile has no times.
  const profile::Window& extent() const { return extent_; }
  /// The levels, the largest bands and the tracks, with a column for each slice of the grid.
  std::vector<Lane> within(const profile::Grid& grid) const;

 private:
  void find_bands(const Figures& figures);
  void add_bands(const profile::Grid& grid, std::vector<Lane>& lanes) const;
  void add_entries(const profile::Grid& grid, std::vector<Lane>& lanes) const;

  const profile::Profile& profile_;
  const profile::TrackLoads& loads_;
  double peak_heap_;
  unsigned threads_;
  std::vector<Lane> bands_;  ///< The whole heap and the largest bands, without values.
  std::vector<std::pair<profile::NodeId, std::size_t>> band_of_node_;  ///< With an index into those.
  profile::Window extent_{0, 0};
};

}  // namespace spent::terminal

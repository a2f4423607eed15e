#pragma once

#include <vector>

#include "profile/diff/comparison.h"

namespace spent::profile::diff {

/// Why the gate had nothing to test.
enum class Untested : std::uint8_t { no, both_sides_empty, new_side_empty, shares_of_everything };

/// What tripped the gate. It points into the comparison.
struct Gate {
  double percent = 0;
  bool total = false;
  std::vector<const Clock*> clocks;
  std::vector<const Dataset*> datasets;
  bool failed_run = false;
  Untested untested = Untested::no;
  /// Something rose by more than the threshold, but within the noise. That does not trip it.
  bool in_doubt = false;

  bool tripped() const {
    return total || !clocks.empty() || !datasets.empty() || failed_run || untested != Untested::no;
  }
};

/// Trips on growth by more than `percent` that is not put down to noise, on a new run or a dataset that
/// fails, and when there is nothing to test.
Gate check_gate(const Comparison& comparison, double percent);

}  // namespace spent::profile::diff

#pragma once

#include <cstddef>
#include <vector>

#include "profile/profile.h"

/// A timeline with less detail, for a page that must stay small.
namespace spent::profile {

struct Thinned {
  Timeline timeline;                     ///< Its entries alone.
  std::vector<SampleValues> per_sample;  ///< For each metric.
};

/// Joins each track's entries within slices of time, which are as short as leaves at most `most` entries, or
/// one for each track. A joined entry has the sums of all metrics, so those of tracks and of stretches of
/// time stay exact, and one of the stacks, drawn by their durations, so those of stacks become estimates.
Thinned thinned_entries(const Profile& profile, std::size_t most);

/// The counter with at most `most` readings: the peak of each slice for memory, and otherwise its mean.
Counter thinned_counter(const Counter& counter, double end, std::size_t most);

}  // namespace spent::profile

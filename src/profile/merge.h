#pragma once

#include <span>
#include <string>

#include "profile/profile.h"

namespace spent::profile {

bool same_metrics(const Profile& one, const Profile& other);

/// One of the profiles to add up, such as a process or an MPI rank.
struct Part {
  const Profile* profile = nullptr;
  /// The track that it becomes. If it has tracks, this name comes before theirs and the rest fills their
  /// gaps.
  Track track;
  double start = 0;  ///< Microseconds: where its time 0 lies on the clock of the sum.
};

/// The sum of profiles with the same metrics. Their tracks stand side by side, and each sample keeps its
/// time. Throws Error, with both lists, if the metrics differ.
Profile merged(std::span<const Part> parts, std::string name);

/// For parts that ran on one host: sets the start of each that has an origin, counted from the earliest.
void start_on_one_clock(std::span<Part> parts);

}  // namespace spent::profile

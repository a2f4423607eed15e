#pragma once

#include <vector>

#include "profile/profile.h"

namespace spent::profile {

/// When each entry of the timeline starts, in microseconds: as the file says, or else by adding up the
/// durations in its track. Empty if there is neither.
SampleValues entry_starts(const Profile& profile);

/// Puts the entries in the order of their starts, if the timeline has starts.
void sort_by_start(Profile& profile);

/// The highest of the timeline's heap levels, if it has any.
std::optional<double> peak_heap_level(const Timeline& timeline);

}  // namespace spent::profile

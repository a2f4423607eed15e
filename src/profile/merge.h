#pragma once

#include <span>

#include "profile/profile.h"

namespace spent::profile {

bool same_metrics(const Profile& one, const Profile& other);

/// The sum of profiles with the same metrics, such as threads or MPI ranks. Timelines follow one another,
/// each in a lane of its own. Throws Error, with both lists, if the metrics differ.
Profile merged(std::span<const Profile* const> profiles, std::string name);

}  // namespace spent::profile

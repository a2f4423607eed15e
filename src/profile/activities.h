#pragma once

#include <vector>

#include "profile/profile.h"

namespace spent::profile {

/// Gives Kind::waiting to the functions of MPI and OpenMP, which their names or their modules tell.
void mark_wait_loops(Symbols& symbols);

/// For each node, what its own time is: never `starved`.
std::vector<Activity> activities(const Profile& profile);

}  // namespace spent::profile

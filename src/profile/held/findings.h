#pragma once

#include <string>
#include <vector>

#include "profile/profile.h"

namespace spent::profile {

/// Adds what explains idle cores and GPUs, and memory that nears its limit. docs/findings.md has the rules.
void held_time_findings(const Profile& profile, std::vector<Finding>& found);

/// Adds the finding that ranks, workers or threads had unequal shares of the same work.
void uneven_tracks(const Profile& profile, std::vector<Finding>& found);

/// One sentence on what most of the idle time is due to; empty if there is little.
std::string idle_verdict(const Profile& profile);

}  // namespace spent::profile

#pragma once

#include <spent/diagnostics.h>

#include <vector>

#include "profile/profile.h"

namespace spent::profile {

/// Up to five findings, the most useful first; none for a healthy profile. docs/findings.md has the rules.
std::vector<Finding> findings(const Profile& profile);

}  // namespace spent::profile

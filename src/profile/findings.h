#pragma once

#include <spent/diagnostics.h>

#include <vector>

#include "profile/sums.h"

namespace spent::profile {

/// Up to five findings, the most useful first; none for a healthy profile. docs/findings.md has the rules.
std::vector<Finding> findings(const Sums& sums);

}  // namespace spent::profile

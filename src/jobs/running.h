#pragma once

#include <spent/diagnostics.h>

#include <vector>

#include "jobs/selection.h"

namespace spent::jobs {

/// What can still be put right: running jobs that are close to their memory limit, or idle.
std::vector<Finding> findings_of_running(const Selection& selection);

}  // namespace spent::jobs

#pragma once

#include <memory>

#include "jobs/selection.h"

namespace spent::jobs {

/// The selected jobs with `user1`, `group1`, `account1` and `job1` for their names, numbered in order of
/// appearance so that nothing of a name is left. The site's own keys are dropped, since they can hold any.
std::unique_ptr<Ledger> anonymised(const Selection& selection);

}  // namespace spent::jobs

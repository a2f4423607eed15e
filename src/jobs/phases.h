#pragma once

#include <span>

#include "jobs/job.h"

namespace spent::jobs {

/// The E record of a PBS job that released nodes has its first hosts and its whole time. This takes off what
/// its phases show that it gave back. Returns false if they do not account for its time, so that it may have
/// given back more.
bool take_off_released(Job& run, std::span<const Job> phases);

}  // namespace spent::jobs

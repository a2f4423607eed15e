#pragma once

#include <cstdint>

#include "jobs/selection.h"

namespace spent::jobs {

/// The core-hours that some jobs held, in three parts that add up.
struct Bill {
  std::uint64_t jobs = 0;
  double used = 0;        ///< CPU time, but no more than a job held.
  double idle = 0;        ///< Held, and known not to be used.
  double unmeasured = 0;  ///< Held by jobs whose CPU time is not known.

  // None of these is in the total.
  std::uint64_t jobs_without_cores = 0;
  double overrun = 0;  ///< CPU hours beyond the cores that were held.
  double gpu_hours = 0;

  double total() const { return used + idle + unmeasured; }
};

Bill bill_for(const Selection& selection);

}  // namespace spent::jobs

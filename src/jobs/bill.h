#pragma once

#include <cstdint>

#include "jobs/selection.h"

namespace spent::jobs {

/// The core-hours that some jobs held, in four parts that add up.
struct Bill {
  std::uint64_t jobs = 0;
  double used = 0;        ///< CPU time, but no more than a job held.
  double idle = 0;        ///< Held, and known not to be used.
  double unrecorded = 0;  ///< CPU time of what the job ran beside a recording. It is not in `used`.
  double unmeasured = 0;  ///< Held by jobs whose CPU time is unknown, or only a lower bound.

  // None of these is in the total.
  std::uint64_t jobs_without_cores = 0;
  double overrun = 0;  ///< CPU hours beyond the cores that were held.
  double gpu_hours = 0;

  /// Whether there is anything to say what the program's parts cost.
  bool knows_use() const { return unmeasured == 0 || used + unrecorded + idle > 0; }
  double total() const { return used + unrecorded + idle + unmeasured; }
};

Bill bill_for(const Selection& selection);
/// For a recording that was made in the selected job and used this much CPU time: only that is `used`.
Bill bill_for_recording(const Selection& selection, double cpu_seconds);

}  // namespace spent::jobs
